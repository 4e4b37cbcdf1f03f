"""One text for all kinds of advice, in one budget."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TypeVar

from wellworn.model.advice import Advice
from wellworn.model.procedure import Procedure, is_instructions
from wellworn.recall import wording
from wellworn.recall.fix_advice import fix_block
from wellworn.recall.layout import Block, lay_out
from wellworn.text.frame import as_instructions

T = TypeVar("T")


def is_pinned_instructions(procedure: Procedure) -> bool:
    """Whether it is given as instructions. What was learned stays a note, even if it is pinned."""
    return procedure.pinned and is_instructions(procedure)


def compose(chosen: Advice, budget: int, opener: str, asked: str = "") -> Advice:
    """`chosen` with its text, less whatever the budget had no room for.

    Pinned instructions come first, whole and outside the budget.
    """
    standing = [offer for offer in chosen.procedures if is_pinned_instructions(offer.procedure)]
    methods = [offer for offer in chosen.procedures if not is_pinned_instructions(offer.procedure)]
    instructions = as_instructions("\n\n".join(map(wording.instructions, standing)))
    procedures = [wording.method(offer, opener, asked) for offer in methods]
    cautions = [wording.caution(offer, opener) for offer in chosen.cautions]
    hints = [wording.hint(offer, opener, asked) for offer in chosen.hints]
    fixes = [fix_block(offer) for offer in chosen.fixes]
    facts = [wording.fact(fact, chosen.passages.get(fact.id, "")) for fact in chosen.facts]
    episodes = [
        wording.episode(each, chosen.passages.get(each.uuid, "")) for each in chosen.episodes
    ]
    tasks = [*map(wording.task, chosen.tasks)]
    pinned = sum(offer.procedure.pinned for offer in methods)
    pinned_facts = sum(fact.pinned for fact in chosen.facts)
    # The best of each kind comes before the second of any, so that no kind crowds another out.
    turns = zip_longest(fixes, tasks, procedures[pinned:], cautions, facts[pinned_facts:], episodes)
    by_need = [*procedures[:pinned], *facts[:pinned_facts]]
    by_need += [*filter(None, chain.from_iterable(turns)), *hints]
    blocks = [*fixes, *tasks, *procedures, *cautions, *facts, *episodes, *hints]
    notes = lay_out(blocks, by_need, budget, after=instructions)
    return replace(
        chosen,
        text="\n".join(filter(None, [instructions, notes])),
        procedures=[*standing, *_kept(methods, procedures)],
        cautions=_kept(chosen.cautions, cautions),
        hints=_kept(chosen.hints, hints),
        fixes=_kept(chosen.fixes, fixes),
        facts=_kept(chosen.facts, facts),
        episodes=_kept(chosen.episodes, episodes),
        tasks=_kept(chosen.tasks, tasks),
    )


def _kept(items: Sequence[T], blocks: Sequence[Block]) -> list[T]:
    return [item for item, block in zip(items, blocks, strict=True) if block.kept]
