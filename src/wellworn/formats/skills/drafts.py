"""What a Markdown file holds, before it is stored."""

import re
from dataclasses import dataclass, field

from wellworn.formats.skills.writing import ExportMark
from wellworn.text.words import unhyphenated

_GENERIC = re.compile(
    r"(?i)\W*(?:steps?|procedure|instructions|workflow|process|checklist|schritte|vorgehen"
    r"|vorgehensweise|ablauf|anleitung|étapes|procédure|pasos|passos|procedimi?ento|instrucciones"
    r"|passaggi|procedura|stappen|kroki|шаги|порядок действий|инструкция"
    r"|步骤|步驟|手順|절차|단계)\W*"
)
_NUMBERED = re.compile(
    r"(?i)(?:(?:step|schritt|étape|pass?o|stap|krok|шаг)\s+\d+\b[.:)]?|\d+[.)](?!\d))[\s–—-]*"
)


@dataclass(slots=True)
class Draft:
    goal: str
    name: str = ""
    situation: str = ""
    steps: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    mark: ExportMark | None = None
    """Set if we exported the file."""
    is_manual: bool = False
    """Whether only a person may invoke it."""


def title_from_name(name: str) -> str:
    return unhyphenated(name).capitalize() or name


def step_title(heading: str) -> str | None:
    """The heading without its number: "Build" for "Step 2: Build". None if it has no number."""
    found = _NUMBERED.match(heading)
    return (heading[found.end() :] or heading) if found else None


def only_says_steps(heading: str) -> bool:
    return bool(_GENERIC.fullmatch(heading))
