import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellworn.interfaces.setup import jsonc

LAYOUTS = [
    "{}",
    '{"a":1}',
    '{ "a": [1, 2] }\n',
    '{\n\t"a": 1\n}',
    '{\r\n  "a": 1\r\n}\r\n',
    '{\n  "a": 1,\n}\n',
    '// top\n{\n  "a": "x // y, }" // why\n}\n// end',
    '{\n  "a": 1 /* one */, // still\n  // "b": 2\n}',
    "{\n  // nothing yet\n}",
    '{"a": 1, "a": 2}',
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_removing_what_was_put_gives_the_same_text(text):
    changed = jsonc.put(text, ["hooks", "Stop", 0], {"é": [1]})
    assert jsonc.loads(changed) == jsonc.loads(text) | {"hooks": {"Stop": [{"é": [1]}]}}
    assert jsonc.remove(changed, ["hooks"]) == text


def test_what_is_put_is_laid_out_like_its_neighbours():
    def written(value):
        return json.dumps(value, indent=4).replace("\n", "\r\n")

    assert jsonc.put(written({"a": [1]}), ["a", 1], {"b": 2}) == written({"a": [1, {"b": 2}]})


def test_a_comment_before_what_is_removed_swallows_nothing():
    assert jsonc.loads(jsonc.remove('{"a": 1, // one\n "b": 2}', ["b"])) == {"a": 1}


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]\n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/"), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("abc"), VALUES), VALUES, st.sampled_from([None, 0, 2]))
def test_edits_agree_with_those_of_a_dict(data, value, indent):
    text = jsonc.put(json.dumps(data, indent=indent), ["b"], value)
    assert json.loads(text) == data | {"b": value}
    assert json.loads(jsonc.remove(text, ["b"])) == {k: v for k, v in data.items() if k != "b"}
