from hypothesis import given, settings
from hypothesis import strategies as st

from wellworn.recall.layout import MAX_CHARACTERS, Block, lay_out
from wellworn.text.budget import estimate_tokens

LINES = st.lists(st.text(min_size=1, max_size=60), max_size=8)
BLOCKS = st.builds(
    Block,
    st.text(min_size=1, max_size=40),
    LINES,
    LINES,
    heading=st.just(""),
    if_cut=st.just("… more"),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(BLOCKS, max_size=5), st.integers(0, 400))
def test_the_text_never_passes_its_budget(blocks, budget):
    assert estimate_tokens(lay_out(blocks, blocks, budget)) <= budget


def test_warnings_outlast_steps_and_no_line_is_halved():
    block = Block("Head", ["step one", "step two " * 50, "step three"], ["mind this"], if_cut="…")
    lines = lay_out([block], [block], 80).splitlines()
    assert lines[1:-1] == ["Head", "step one", "…", "mind this"]


def test_the_less_needed_block_gives_way():
    first, second = Block("first " * 20), Block("second " * 20)
    text = lay_out([first, second], [second, first], 70)
    assert "second" in text and "first" not in text and not first.kept


def test_characters_are_capped_as_javascript_counts_them():
    block = Block("Head", ["😀" * 100] * 90, if_cut="…")
    assert 8_000 < len(lay_out([block], [block], 10**6).encode("utf-16-le")) // 2 <= MAX_CHARACTERS


def test_a_budget_is_used_to_its_last_token():
    first, second = Block("first " * 20), Block("second " * 20)
    alone = lay_out([first], [first], 1_000)
    assert lay_out([first, second], [first, second], estimate_tokens(alone)) == alone
