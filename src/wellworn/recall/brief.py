"""The project in a few lines, for the start of a conversation: rules, mistakes and routines."""

from collections.abc import Callable

from wellworn.lessons.fixes.wording import fix_line, is_clear_in_a_line
from wellworn.model.arguments import checked_count
from wellworn.model.fix import Fix
from wellworn.model.lesson import authorship
from wellworn.model.offer import BRIEF, OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.recall import brief_routines, brief_rules, fix_offers
from wellworn.recall.layout import Block, cut_to, text_of
from wellworn.recall.wording import commands_line
from wellworn.session import Session
from wellworn.store import offers
from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import offer_tag

BUDGET = 450
MAX_ROUTINES, MAX_MISTAKES = 5, 7
LEADING_MISTAKES = 5
_MAX_LINE, _WITH_EXTRAS = 320, 200
_HEADINGS = {"fix": "Mistakes that keep being made here:", "procedure": "How things are done here:"}


def brief(session: Session, *, budget: int = BUDGET, conversation: str = "") -> str:
    """The framed brief within `budget` tokens, with its offers recorded; "" if nothing recurs."""
    text, made = draft_brief(session, budget=budget, conversation=conversation)
    if made:
        with session.append_only_write() as tx:
            offers.record(tx, session.scope, made)
    return text


def draft_brief(
    session: Session,
    *,
    budget: int = BUDGET,
    conversation: str = "",
    leave_out: Callable[[Procedure | Fix], bool] = lambda _: False,
    on_rules: Callable[[list[Rule]], object] = lambda _: None,
) -> tuple[str, list[OfferRecord]]:
    """The brief and the offers that it makes, which are not recorded."""
    budget = checked_count(budget, "budget", least=1)
    conversation = session.clean(conversation, "the conversation")
    rules = brief_rules.section(session, budget)
    on_rules(rules.rules)
    in_use = brief_routines.commands_in_use(session, leave_out)
    # Names tell the most for their length, so room is kept for them.
    room = budget - estimate_tokens(brief_routines.listed(in_use, "", budget // 4))
    first = Block("\n".join(rules.lines), kept=bool(rules.lines))
    room -= estimate_tokens(first.head) + first.kept  # and its line break
    blocks: dict[OfferRecord, Block] = {}
    for lesson in _most_telling_first(session, leave_out):
        is_fix = isinstance(lesson, Fix)
        offer = OfferRecord(
            kind="fix" if is_fix else "procedure",
            item_id=lesson.id,
            version=lesson.version,
            query=BRIEF,
            conversation=conversation,
        )
        text = fix_line(lesson) if isinstance(lesson, Fix) else commands_line(lesson, _WITH_EXTRAS)
        text += f" ({by})" if (by := authorship(lesson)) else ""
        if len(text) <= _MAX_LINE:
            blocks[offer] = Block(f"- {text} {offer_tag(offer.id)}", heading=_HEADINGS[offer.kind])
    cut_to(blocks.values(), room)
    made = [offer for offer, block in blocks.items() if block.kept]
    body = [first, *(blocks[offer] for kind in _HEADINGS for offer in made if offer.kind == kind)]
    left = budget - estimate_tokens(text_of([*body, Block(".", kept=True)], binding=rules.binds))
    names = brief_routines.listed(in_use, "\n".join(blocks[offer].head for offer in made), left)
    return text_of([*body, Block(names, kept=bool(names))], binding=rules.binds), made


def _most_telling_first(
    session: Session, leave_out: Callable[[Procedure | Fix], bool]
) -> list[Procedure | Fix]:
    """The commonest mistakes, and then routines and mistakes in turn."""
    recurring = fix_offers.recurring(session)[: 3 * MAX_MISTAKES]
    mistakes = [fix for fix in recurring if is_clear_in_a_line(fix) and not leave_out(fix)]
    routines = [each for each in brief_routines.routines(session) if not leave_out(each)]
    ranked: list[tuple[int, Procedure | Fix]] = [
        *enumerate(routines[:MAX_ROUTINES]),
        *enumerate(mistakes[:MAX_MISTAKES], -LEADING_MISTAKES),
    ]
    return [lesson for _, lesson in sorted(ranked, key=lambda pair: pair[0])]
