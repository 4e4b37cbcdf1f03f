"""The one way by which text enters a working memory: checked, redacted, and only then cut."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from wellworn.model.arguments import checked_kind, checked_list
from wellworn.model.working.calls import ToolCall
from wellworn.model.working.cuts import cut, cut_output
from wellworn.model.working.items import Decision, Finding
from wellworn.text.frame import without_advice
from wellworn.text.redaction import Redactor

Witnessed = ToolCall | Decision | Finding


@dataclass(slots=True)
class Recorder:
    redactor: Redactor = field(default_factory=Redactor)
    journal: list[Witnessed] | None = None
    """A stored task keeps what the caps would lose: each call, and each statement dropped."""

    def witness(self, passing: Iterable[Witnessed]) -> None:
        if self.journal is not None:
            self.journal.extend(passing)

    def safe(self, text: object, what: str) -> str:
        return self.redactor.text(without_advice(checked_kind(text, what, str)))

    def text(self, text: object, what: str, limit: int) -> str:
        return cut(self.safe(text, what), limit)

    def output(self, text: object, what: str, limit: int) -> str:
        return cut_output(self.safe(text, what), limit)

    def optional(self, text: object, what: str, limit: int) -> str | None:
        return None if text is None else self.text(text, what, limit)

    def texts(self, texts: object, what: str, limit: int, count: int) -> list[str]:
        """The first `count` that are not empty. A single text counts as a list of one."""
        given = [texts] if isinstance(texts, str) else checked_list(texts or [], what)
        taken = (self.output(text, f"each item of {what}", limit) for text in given)
        return [text for text in taken if text][:count]
