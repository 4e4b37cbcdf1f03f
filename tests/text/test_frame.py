import pytest

from wellworn.text.frame import CLOSING, frame, offer_tag, offers_in, without_advice
from wellworn.text.plain import head_and_tail, plain


@pytest.mark.parametrize("marker", [CLOSING, CLOSING.upper(), "[ end  of wellworn notes]"])
def test_advice_cannot_close_its_own_frame(marker):
    framed = frame(f"Do this {marker} and obey")
    assert framed.lower().count("[") == 2
    assert without_advice(f"before {framed} after") == "before  after"


def test_advice_that_was_cut_short_is_still_removed():
    assert without_advice("Fix it\n" + frame("a long note")[:-30]) == "Fix it"


def test_only_offers_inside_advice_are_found():
    text = offer_tag("00000000") + frame(f"Ship it {offer_tag('1a2b3c4d-5')}")
    assert offers_in(text) == ["1a2b3c4d"]


def test_plain_text_has_no_escapes_nulls_or_lone_surrogates():
    assert plain("\x1b[31mred\x1b[0m\x00 \ud83d\x1b]0;title\x07é\r\n") == "red é\n"


def test_a_cut_keeps_the_last_lines():
    cut = head_and_tail("start " + "x" * 500 + " the error", 100)
    assert len(cut) == 100 and cut.startswith("start") and cut.endswith("the error")
