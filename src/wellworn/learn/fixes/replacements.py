"""Whether a later command is another go at the one that failed, and how the two differ."""

import re
from typing import NamedTuple

from wellworn.model.fix import Change
from wellworn.text.shell import Command, head_length, name, purpose
from wellworn.text.signatures import Signature
from wellworn.text.signatures.slots import ARGUMENTS, parts

NEARLY_THE_SAME = 0.7
"""The share of their parts that two spellings of one address have in common."""

# These choose how much is run or shown. Running less is giving up, not a fix.
_INCIDENTAL = re.compile(
    r"-(?:[vq]+|[xskt]|run|count|-(?:verbos\w+|quiet|tb|deselect|ignore|exclude|skip|grep|filter"
    r"|color|no-color|no-header|maxfail|failfast|jq|testNamePattern))(?:=.*)?"
)
_CHECKS = {
    "test": re.compile(r"test|spec|jest|mocha|\b[tn]ox\b"),
    "lint": re.compile(r"lint|ruff|flake8|clippy|rubocop"),
    "build": re.compile(r"build|compile|tsc"),
}
_PIECE = re.compile(r"[\w-]+")
_ID = re.compile(r"\d{2,}|(?=.*\d)[0-9a-f-]{7,}")
_COMMON_PIECES = frozenset(["py", "js", "ts", "go", "rb", "rs", "sh", "src", "test", "tests"])


class _Argument(NamedTuple):
    word: str
    written: str
    flag: str
    """The flag before it, if it may be that flag's value."""

    @property
    def is_flag(self) -> bool:
        return self.word.startswith("-")


def _arguments(command: Command, start: int) -> list[_Argument]:
    words = command.words
    return [
        _Argument(words[i], command.written[i], _flag_before(words, i))
        for i in range(start, len(words))
    ]


def _flag_before(words: tuple[str, ...], i: int) -> str:
    takes_one = words[i - 1].startswith("-") and "=" not in words[i - 1]
    return words[i - 1] if takes_one and not words[i].startswith("-") else ""


def _pieces(command: Command) -> set[str]:
    operands = [word for word in command.words[head_length(command) :] if word[:1] != "-"]
    return set(_PIECE.findall(" ".join(operands))) - _COMMON_PIECES


def _check(command: Command) -> str:
    words = f"{name(command)} {' '.join(command.words[head_length(command) :][:1])}"
    subject = name(command) if purpose(command) == "check" else words.rpartition(" ")[2]
    if purpose(command) != "check" and subject not in _CHECKS:
        return ""
    return next((kind for kind, pattern in _CHECKS.items() if pattern.search(subject)), "")


def same_job(failed: Command, later: Command, error: Signature) -> bool:
    one, other = name(failed), name(later)
    if one == other:
        return True
    if purpose(later) == "setup" or (purpose(later) == "read") != (purpose(failed) == "read"):
        return False
    if re.search(r"\b(?:install|add|sync|ci)$", other) and not re.search(r"install|add", one):
        return False
    if " " in one and " " in other and one.split()[-1] == other.split()[-1]:
        return True  # the same subcommand of another program
    if _check(failed) and _check(failed) == _check(later):
        return True
    if re.sub(r"\W|\d|w$", "", one) == re.sub(r"\W|\d|w$", "", other):
        return True
    head = failed.words[: head_length(failed)]
    blamed = any(word in value for word in head for value in error.values)
    if "".join(failed.words) in "".join(later.words):
        return True  # the same command, run through another
    return blamed and bool(_pieces(failed) & _pieces(later) or _check(later) == "test" in one)


def replacement(failed: Command, later: Command, error: Signature) -> Change | None:
    """The difference that matters, with `<arguments>` for all that is the task's own."""
    starts = _argument_starts(failed, later)
    heads = failed.written[: starts[0]], later.written[: starts[1]]
    before, after = _arguments(failed, starts[0]), _arguments(later, starts[1])
    other_program = name(failed) != name(later)
    removed, added = _missing_from(after, before), _missing_from(before, after)
    if not other_program:
        removed, added = _relevant(removed, added, error, failed)
    elif not (_pieces(failed) & _pieces(later)):
        removed, added = [], [x for x in added if x.is_flag or x.flag or x.word in _CHECKS]
    else:
        removed = [x for x in removed if not x.is_flag]
    head_blamed = heads[0] != heads[1] and set(error.values) & {*heads[0], failed.program}
    relaunched = head_blamed or _launcher(heads[0]) != _launcher(heads[1])
    if not (removed or added or other_program or relaunched):
        return None
    kept = [x for x in after if x.word in {y.word for y in before}]
    carries = bool(kept) or not other_program or (not before and " " in name(failed))
    slots = _slots(removed, added, other_program)
    gone = _spelled(removed, before, slots)
    old = [*heads[0], *([ARGUMENTS, *gone] if kept else [*gone, ARGUMENTS])]
    split_at = after.index(kept[-1]) if kept else len(after) * ("--" not in later.words)
    early = [x for x in added if after.index(x) < split_at]
    late = [x for x in added if x not in early]
    new = [
        *heads[1],
        *_spelled(early, after, slots),
        *([ARGUMENTS] if carries else []),
        *_spelled(late, after, slots),
    ]
    return Change("replace", " ".join(new), " ".join(old))


def _argument_starts(failed: Command, later: Command) -> tuple[int, int]:
    """A script that both run through an interpreter counts as an argument."""
    one, other = head_length(failed), head_length(later)
    script = failed.words[one - 1]
    same_script = script == later.words[other - 1] and re.search(r"\.\w+$", script)
    relaunched = min(one, other) > 1 and failed.words[:one] != later.words[:other]
    return (one - 1, other - 1) if same_script and relaunched else (one, other)


def _launcher(head: tuple[str, ...]) -> list[str]:
    """The head, less the mere spelling of how a script is started."""
    words = [word.removeprefix("./") for word in head]
    return [
        word
        for word in words
        if not re.fullmatch(r"python3?|time(?:out)?|env|\d+[sm]?|\w+=.*", word)
    ]


def _missing_from(others: list[_Argument], arguments: list[_Argument]) -> list[_Argument]:
    there = {other.written for other in others}
    return [
        x
        for x in arguments
        if x.written not in there
        and not _INCIDENTAL.fullmatch(x.word)
        and not (len(x.flag) > 2 and _INCIDENTAL.fullmatch(x.flag))
        and x.flag not in ("-k", "-t")
        and not re.search(r"\s", x.word)  # a message or a query: the task's own
    ]


def _relevant(
    removed: list[_Argument], added: list[_Argument], error: Signature, failed: Command
) -> tuple[list[_Argument], list[_Argument]]:
    """Of the differences between two uses of one command, those that bear on the error."""
    flags = [x for x in added if x.is_flag]
    named = {*error.values, *(value.lstrip("-") for value in error.values)}
    blamed = [x for x in removed if {x.word, x.word.lstrip("-").partition("=")[0]} & named]
    if not blamed and not flags:
        blamed = [x for x in removed if x.is_flag or x.flag in {y.flag for y in added} - {""}]
        blamed = [x for x in blamed if x.is_flag or x.flag.startswith("--")]
    gone = {x.word for x in blamed}
    blamed += [x for x in removed if x.flag in gone and not any(_akin(x, y) for y in added)]
    if not blamed and not flags and purpose(failed) != "check":
        blamed = [x for x in removed if any(_respelled(x, y) for y in added)][:1]
    owners = {x.word for x in flags} | {x.flag for x in blamed if x.flag.startswith("--")}
    wanted = [
        x
        for x in added
        if x.is_flag
        or (x.flag in owners and not any(_akin(x, y) for y in removed if y not in blamed))
        or any(_akin(x, y) for y in blamed if not y.is_flag)
    ]
    if not wanted and not any(x.is_flag for x in blamed):
        return [], []  # it went on to something else
    return [x for x in removed if x in blamed], wanted


def _akin(one: _Argument, other: _Argument) -> bool:
    return bool(set(parts(one.word)) & set(parts(other.word))) and not one.is_flag


def _respelled(one: _Argument, other: _Argument) -> bool:
    """Whether the two name one thing in different forms, rather than two things in one form."""
    first, second = (
        ["0" if _ID.fullmatch(piece) else piece for piece in _PIECE.findall(x.word)]
        for x in (one, other)
    )
    shared = len(set(first) & set(second)) / (len({*first, *second}) or 1)
    return shared >= NEARLY_THE_SAME and len(first) != len(second)


def _slots(removed: list[_Argument], added: list[_Argument], other_program: bool) -> dict[str, str]:
    """Slots for the pieces of changed arguments that belong to the task: ids, and what is run."""
    old, new = (
        [piece for x in side if not x.is_flag for piece in _PIECE.findall(x.word)]
        for side in (removed, added)
    )
    in_paths = [p for x in (*removed, *added) if "/" in x.word for p in _PIECE.findall(x.word)]
    ids = [piece for piece in in_paths if _ID.fullmatch(piece)]
    moved = [p for p in old if p in new and p not in _COMMON_PIECES] if other_program else []
    slots = {x.word: "<branch>" for x in added if x.flag in ("-b", "-B") and "/" in x.word}
    for kind, pieces in (("id", ids), ("part", moved)):
        for i, piece in enumerate(dict.fromkeys(pieces), 1):
            slots.setdefault(piece, f"<{kind}{i if i > 1 else ''}>")
    return slots


def _spelled(chosen: list[_Argument], every: list[_Argument], slots: dict[str, str]) -> list[str]:
    words: list[str] = []
    for x in chosen:
        if x.flag.startswith("--") and x.flag not in words and x.flag != "--":
            words.append(x.flag)
        pieced = _PIECE.sub(lambda piece: slots.get(piece[0], piece[0]), x.written)
        words.append(slots.get(x.word, pieced))
    return words
