"""What the commands that met an error share, and those that worked lack."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from wellworn.learn.fixes.cases import Case
from wellworn.learn.fixes.findings import FixEvidence, runs
from wellworn.learn.fixes.history import History
from wellworn.lessons.fixes.forms import BARE_GROUP, UNQUOTED, has_sign, normal_word
from wellworn.model.fix import Sign
from wellworn.model.sighting import Sighting

LEAST_RUNS, CERTAIN_RUNS = 2, 3
MAX_SIGNS = 4
_OF_THE_COMMAND = frozenset(["replace", "quote", "set", "argument"])
"""The remedies that change the command itself. After any other, the same command works."""


def signs(finding: FixEvidence, history: History) -> list[Sign]:
    """The fewest signs that identify most of these failures before they run."""
    kinds = {change.kind for cure in finding.cures for change in cure.remedy.changes}
    left = [each for each in finding.alike if each.detail.form]
    if kinds.isdisjoint(_OF_THE_COMMAND) or len(runs(left)) < LEAST_RUNS:
        return []
    failing = {
        sign: [each for each in left if has_sign(sign, each.detail.form)]
        for sign in dict.fromkeys(_candidates(finding))
    }
    found: list[Sign] = []
    for sign, cases in sorted(failing.items(), key=lambda item: -len(runs(item[1]))):
        unexplained = [
            each for each in cases if not any(has_sign(s, each.detail.form) for s in found)
        ]
        if len(runs(unexplained)) >= LEAST_RUNS and len(found) < MAX_SIGNS:
            found += filter(None, [_tested(sign, cases, history)])
    return found


def _candidates(finding: FixEvidence) -> Iterator[Sign]:
    """Possible signs. What the remedy removed comes first, since that is a likely cause."""
    cures = [cure for cure in finding.cures if cure.seen.detail.form]
    for seen, remedy in cures:
        words = seen.detail.form.split()
        if seen.detail.cause.startswith(UNQUOTED):
            yield from (Sign(start, seen.detail.cause) for start in ("", words[0]))
        for gone in (normal_word(f[1:]) for f in remedy.features if f.startswith("-")):
            yield from _with_word(gone, seen.detail)
    for seen, _ in cures:
        words = seen.detail.form.split()
        if words[0].rstrip("=") in (*seen.detail.values, BARE_GROUP):
            yield Sign(words[0])
        if not seen.detail.cause:
            yield from (Sign(" ".join(words[:size])) for size in (2, 3))


def _with_word(gone: str, case: Case) -> Iterator[Sign]:
    words, called = case.form.split(), case.command.split()
    if gone == words[0]:
        yield from [Sign(gone)] * (gone in case.error)
        return
    subcommands = [*takewhile(lambda word: word[0] != "-", words)]
    for start in (subcommands[-2:], called[-2:], called[-1:]):
        if start and gone not in start:
            yield Sign(" ".join(start), gone)


def _tested(sign: Sign, cases: Sequence[Sighting[Case]], history: History) -> Sign | None:
    """The sign with its counts; None if too many commands that have it worked."""
    failures = [((each.at, each.detail.step), each.detail.run) for each in cases]
    # A shell's complaint is easily lost in a long output, so that the command seems to have worked.
    is_quoting = sign.word.startswith(UNQUOTED)
    allowed = len(failures) if is_quoting else len(failures) // 4
    worked = [moment for moment, _ in zip(history.worked(sign), range(allowed + 1), strict=False)]
    since = {run for moment, run in failures if not worked or moment > max(worked)}
    if len(worked) > allowed or not (since or is_quoting):
        return None
    failed = len({run for _, run in failures})
    return Sign(sign.start, sign.word, failed, len(worked), len(since) >= CERTAIN_RUNS)
