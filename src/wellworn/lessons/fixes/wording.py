"""A fix in words: the error, what failed and what worked, the agent's reason, and the count."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby
from textwrap import indent

from wellworn.lessons.fixes.echoes import targets_of, with_slots
from wellworn.lessons.fixes.forms import BACKTICKS, quoting_hazard
from wellworn.lessons.fixes.matching import FixMatch
from wellworn.lessons.fixes.rewriting import corrected_words
from wellworn.model.fix import Change, Fix
from wellworn.model.lesson import authorship
from wellworn.text.plain import counted, one_line
from wellworn.text.slots import substituted

MAX_ERROR = 120
MAX_COMMAND = 160
"""A corrected command that is longer than this is not shown."""
_MAX_IN_LINE, _MAX_WORD = 70, 40
_FEW_RUNS = 2
_LEFT_IN_FOLDER = "The cause was the folder: an earlier {} had moved the shell."
_WRONG_FOLDER = "The cause was the folder in which the command ran."
_BACKTICKS = "The shell runs what stands between backticks, unless the text is in single quotes."
_QUOTE = "Quote such words, or the shell reads them itself."
_MIND_THE_FOLDER = "Check the working directory, and give paths from the project root."


def fix_text(fix: Fix) -> str:
    """The fix in a few lines, without reference to a current failure."""
    return offer_text(FixMatch(fix))


def offer_text(match: FixMatch) -> str:
    """The fix in a few lines, filled in for the failure or command that it matched."""
    fix, values = match.fix, {} if match.fix.hold else match.values or {}
    lines = [
        f"{_opening(match)}:",
        _corrected_command(match),
        _remedy(_without_values(fix, [*_former_paths(match), *match.former_values]), values),
        _note(fix),
        fix.remark,
        evidence_text(fix),
    ]
    return "\n".join(filter(None, lines))


def remedy_text(fix: Fix) -> str:
    """What to do, without the lines that name the error and the evidence."""
    return "\n".join(filter(None, [_remedy(fix, {}), _note(fix), fix.remark]))


def fix_line(fix: Fix) -> str:
    """One line, for a list or a brief."""
    error, change = _code(one_line(fix.error, _MAX_IN_LINE)), fix.changes[-1]
    if change.kind == "folder" and any(trigger.cause for trigger in fix.triggers):
        return "Paths were not found since a `cd` lasts: give them from the project root."
    if change.kind == "file":
        return f"Inline text for {_code(fix.command)} fails with {error}: put it in a file."
    if change.kind == "quote" and quoting_hazard(change.target) == BACKTICKS:
        return f"Commands fail on backticks. {_BACKTICKS}"
    if change.kind == "quote":
        word = _code(one_line(change.target, _MAX_WORD))
        return f"Quote words like {word}, or the shell fails on them."
    if change.kind in ("replace", "folder") and len(fix.changes) == 1 and not fix.tool:
        old, new = map(_code, abbreviated_pair(change.old, change.new))
        if _differ_widely(change) and fix.note:
            return f"On {error}: {_note(fix)}"
        return f"{old} fails with {error}; {new} works."
    general = _without_values(fix, [*fix.varies, *targets_of(fix)])
    remedy = _steps(general, {}, inline=True) or _note(fix)
    return one_line(f"{_opening(FixMatch(fix), _MAX_IN_LINE)}: {remedy}")


def is_clear_in_a_line(fix: Fix) -> bool:
    """Whether `fix_line` says what to do, with nothing that matters cut off."""
    change = fix.changes[-1]
    is_long_step = change.kind == "run" and len(change.new) > _MAX_IN_LINE
    if is_long_step or change.kind in ("argument", "reword", "edit"):
        # Until a second run agrees, these quote the values of one occasion.
        return fix.origin != "learned" or fix.support.verified > 1
    if change.kind == "quote":
        return len(change.target) <= _MAX_WORD or quoting_hazard(change.target) == BACKTICKS
    if change.kind == "replace" and not fix.tool and _differ_widely(change):
        return bool(fix.note) and fix.support.verified > _FEW_RUNS
    return True


def _differ_widely(change: Change) -> bool:
    """Whether the two commands differ in more than a line can show."""
    old, new = Counter(change.old.split()), Counter(change.new.split())
    return len(" ".join(new - old)) > _MAX_WORD or len(" ".join(old - new)) > _MAX_IN_LINE


def evidence_text(fix: Fix) -> str:
    """The fix's record, such as "Worked in 3 of 4 runs. As advice it helped 1 of 2 times." """
    support, standing = fix.support, fix.standing
    said = []
    if support.verified == support.runs == 1:
        said.append("Worked once.")
    elif support.runs and not support.verified:
        said.append(f"Seen in {counted(support.runs, 'run')}.")
    elif support.runs:
        held = "" if support.verified == support.runs else f"{support.verified} of "
        said.append(f"Worked in {held}{counted(support.runs, 'run')}.")
    if by := authorship(fix):
        said.append(f"{by[0].upper()}{by[1:]}.")
    elif fix.origin != "learned":
        said.append(f"{fix.origin.capitalize()} by hand.")
    if tried := standing.successes + standing.failures:
        said.append(f"As advice it helped {standing.successes} of {counted(tried, 'time')}.")
    if standing.failing or fix.status == "stale":
        reason = f": {one_line(standing.reason, MAX_ERROR)}" if standing.reason else "."
        said.append(f"It may no longer work{reason}")
    return " ".join(said)


def _opening(match: FixMatch, length: int = MAX_ERROR) -> str:
    fix = match.fix
    error = _code(one_line(match.error or fix.error, length))
    if match.sign and not match.error:
        return f"A command like this failed in {counted(match.sign.failed, 'run')}, with {error}"
    if any(change.kind == "edit" and not change.target for change in fix.changes):
        return f"When a one-off script fails with {error}"
    if (source := fix.tool or fix.command) and not match.error:
        return f"When {_code(source)} fails with {error}"
    return f"On {error}"


def _corrected_command(match: FixMatch) -> str:
    words = corrected_words(match.fix, match.command) if match.command else None
    if not (match.command and words) or match.former_values:
        return ""
    line = " ".join([*match.command.variables, *words])
    is_news = line != match.fix.changes[0].new and "\n" not in line
    return f"Use {_code(line)} instead." if is_news and len(line) <= MAX_COMMAND else ""


def _former_paths(match: FixMatch) -> list[str]:
    """Branches and folders in the remedy that came from its own failure and not from this one."""
    fix, change = match.fix, match.fix.changes[-1]
    if change.kind != "run" or not match.error:
        return []
    now = f"{match.error} {match.command.text if match.command else ''}"
    named = (word for word in change.new.split()[1:] if re.fullmatch(r"[\w./-]*\w/[\w-]+", word))
    taken = (word for word in named if word in f"{fix.error} {fix.failed}")
    return [word for word in (*fix.varies, *taken) if "/" in word and word not in now]


def _without_values(fix: Fix, values: Sequence[str]) -> Fix:
    """The fix with a slot for each value, or a path's last part, unless that could do harm."""
    if not values or fix.hold:
        return fix
    from wellworn.steps.harm import harm_of_command  # a hook seldom gets this far

    *first, last = fix.changes
    for value in (each for each in values if "/" in each):
        folder, _, file = value.rstrip("/").rpartition("/")
        if "." in file and folder in fix.error and file not in f"{fix.error} {fix.failed}":
            continue  # the failure gave the folder, so the file's name is the remedy's own
        general = last.new.replace(value, f"{folder}/<name>")
        if "/" in value.strip("/") and not harm_of_command(general.replace("<name>", "notes")):
            last = replace(last, new=general)
    names = [each for each in values if "/" not in each]
    if names and not harm_of_command((slotted := with_slots(last, names)).new):
        last = slotted
    return replace(fix, changes=(*first, last))


def _note(fix: Fix) -> str:
    return f'In the agent\'s words: "{fix.note}"' if fix.note else ""


def _code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def _remedy(fix: Fix, values: Mapping[str, str]) -> str:
    change = fix.changes[-1]
    compared = f"{_code(change.old)} failed, and {_code(change.new)} worked{_difference(change)}."
    if change.kind == "folder":
        cause = _LEFT_IN_FOLDER.format(_code(change.target)) if change.target else _WRONG_FOLDER
        is_of_paths = any(trigger.cause for trigger in fix.triggers)
        return f"{cause}{f' {_MIND_THE_FOLDER}' * is_of_paths}\n{compared}"
    if change.kind == "quote":
        reason = _BACKTICKS if quoting_hazard(change.target) == BACKTICKS else _QUOTE
        return f"{reason}\n{compared}" if change.new else reason
    if change.kind == "file":
        return f"Put the text in a file, and give the command that.\n{compared}"
    if change.kind == "replace" and len(fix.changes) == 1 and not fix.tool:
        return compared
    steps = _steps(fix, values)
    if fix.failed and change.kind in ("run", "set", "wait", "argument"):
        return f"{steps} That got {_code(one_line(fix.failed, _MAX_IN_LINE))} past it."
    return steps


def _difference(change: Change) -> str:
    """ ", without X" for two long commands, so that the reader need not compare them."""
    is_hard_to_see = change.kind == "replace" and change.target and len(change.old) > _MAX_IN_LINE
    return f", without {_code(change.target)}" if is_hard_to_see else ""


def abbreviated_pair(old: str, new: str) -> tuple[str, str]:
    """Two long commands cut to their program and the words in which they differ."""
    if max(len(old), len(new)) <= _MAX_IN_LINE:
        return one_line(old), one_line(new)
    before, after = old.split(), new.split()
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    changes = [block[1:] for block in blocks if block[0] != "equal"]

    def cut(words: list[str], spans: Iterable[tuple[int, int]]) -> str:
        kept = {0, 1}.union(*(range(start - (start == end), end) for start, end in spans))
        kept |= {i for i in range(len(words)) if {i - 1, i + 1} <= kept and len(words[i]) < 12}
        shown = (word if i in kept else "…" for i, word in enumerate(words))
        return one_line(" ".join(word for word, _ in groupby(shown)), _MAX_IN_LINE + _MAX_WORD // 2)

    return cut(before, (each[:2] for each in changes)), cut(after, (each[2:] for each in changes))


def _steps(fix: Fix, values: Mapping[str, str], *, inline: bool = False) -> str:
    phrases: list[str] = []
    blocks = ""
    for change in fix.changes:
        if change.kind == "advice":
            return _filled_advice(change.new, values)
        if change.kind == "edit" and not (change.new or change.old):
            continue  # lines were moved, and only the note can say how
        if change.kind == "edit" and change.new and not inline:
            blocks = "\n" + indent(change.new, "    ")
            verb = "comment this out" if change.new.startswith(("#", "//")) else "put this"
            phrases.append(f"{verb} in {_place(change)}")
        else:
            phrases.append(_phrase(change, values if fix.tool else {}))
    if all(change.kind in ("run", "call", "wait") for change in fix.changes):
        phrases.append("try again")
    sentence = ", then ".join(phrases)
    return sentence and f"{sentence[:1].upper()}{sentence[1:]}{':' if blocks else '.'}{blocks}"


def _filled_advice(text: str, values: Mapping[str, str]) -> str:
    """The advice with its slots filled. Values come from an output, so they are quoted."""
    quoted = {slot: shlex.quote(value.replace("`", "")) for slot, value in values.items()}
    return substituted(text, quoted)


def _place(change: Change) -> str:
    return _code(change.target) if change.target else "the script"


def _phrase(change: Change, values: Mapping[str, str]) -> str:
    new, old = (_code(one_line(substituted(text, values))) for text in (change.new, change.old))
    match change.kind:
        case "call" if change.target:
            return f"take {_code(change.target)} from the result of {new}"
        case "call" if "(" not in change.new or " " in change.new.partition("(")[0]:
            return f'do "{one_line(change.new)}"'
        case "reword":
            return f"in {_code(change.target)}, write {new} instead of {old}"
        case "run" | "set" | "call":
            return f"{change.kind} {new}"
        case "replace" | "folder" | "quote":
            return f"use {new} instead of {old}"
        case "wait":
            return f"wait {change.new or 'a little'}"
        case "argument":
            return _argument(change, values)
        case _ if change.new:
            lines = re.sub(r"(?<![:,])\n", "; ", change.new)
            return f"put {_code(one_line(lines))} in {_place(change)}"
        case _:
            return f"take {old} out of {_place(change)}"


def _argument(change: Change, values: Mapping[str, str]) -> str:
    if change.target == "tool":
        return f"use the {change.new} tool instead of {change.old}"
    if not change.new:
        return f"leave out {_code(change.target)}"
    if change.new == f"<{change.target}>":
        return f"pass {'another value for ' if change.old else ''}{_code(change.target)}"
    passed = f"pass {_code(f'{change.target}={substituted(change.new, values)}')}"
    old = values.get(f"<{change.target}>") or substituted(change.old, values)
    is_known = change.old and old != f"<{change.target}>"
    return f"{passed} instead of {_code(one_line(old, MAX_ERROR))}" if is_known else passed
