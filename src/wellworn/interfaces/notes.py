"""Working memory, for a caller who names an item by its text alone."""

from wellworn.errors import NotFoundError
from wellworn.model.working import WorkingMemory
from wellworn.text.plain import one_line


def mark_done(working: WorkingMemory, text: str, answer: str | None = None) -> None:
    """End the question, next action or blocker that has this text."""
    if not (
        working.resolve_open_question(text, answer)
        or working.complete_next_action(text)
        or working.resolve_blocker(text)
    ):
        blockers = [each.summary for each in working.blockers if each.status == "open"]
        pending = [*blockers, *working.next_actions, *working.open_questions]
        raise NotFoundError(
            f"{one_line(text, 80)!r} is no open blocker, next action or question; "
            f"these are: {pending}"
        )
