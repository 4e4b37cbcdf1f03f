"""Advice that is only fixes. A hook loads this for every failure, so it imports little."""

from collections.abc import Sequence
from typing import NamedTuple

from wellworn.model.fix import FixOffer
from wellworn.recall.layout import Block, lay_out
from wellworn.text.frame import offer_tag

MAX_FIXES = 2
"""For one failure or command, where nobody asked for more."""
FIXES_HEADING = "Known fixes for this error:"


class FixAdvice(NamedTuple):
    text: str
    fixes: list[FixOffer]


def compose_fixes(heading: str, offers: Sequence[FixOffer], budget: int) -> FixAdvice:
    """The fixes under a heading, less those that the budget had no room for."""
    blocks = [fix_block(offer, heading) for offer in offers]
    text = lay_out(blocks, blocks, budget)
    return FixAdvice(
        text, [offer for offer, block in zip(offers, blocks, strict=True) if block.kept]
    )


def fix_block(offer: FixOffer, heading: str = FIXES_HEADING) -> Block:
    tag = offer_tag(offer.id)
    return Block(offer.text if tag in offer.text else f"{offer.text} {tag}", heading=heading)
