"""A choice that was saved with the stems of 0.1.0 weighs the same words."""

import pytest

from wellworn.graph.model import language


@pytest.mark.parametrize(
    ("word", "saved"),
    [
        *[("tables", "tabl"), ("battery", "battery"), ("batteries", "batteri"), ("glass", "glas")],
        *[("spinning", "spin"), ("stage", "stag"), ("generator", "generator"), ("shells", "shel")],
    ],
)
def test_an_older_stem_is_found(word, saved):
    assert language.weight_of(word, {saved: 1.5}) == 1.5


def test_another_word_that_begins_alike_is_not():
    assert language.weight_of("panel", {"pan": 1.5}) == 0
