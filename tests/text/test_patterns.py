import re

import pytest

from wellworn.text.patterns import lazy


def test_it_matches_like_a_compiled_pattern():
    pattern = lazy("a+", re.IGNORECASE)
    assert [pattern.findall("bAab"), pattern.findall("a")] == [["Aa"], ["a"]]


def test_it_is_compiled_on_first_use(monkeypatch):
    monkeypatch.setattr("wellworn.text.patterns._MADE", [])  # or a later server would compile it
    pattern = lazy("(")
    with pytest.raises(re.error):
        pattern.search("")
