"""A replay's figures in words, the same on the terminal and on its page."""

from wellworn.replay.report import Mistake, Repeats, ReplayReport
from wellworn.text.plain import counted


def scope(report: ReplayReport) -> str:
    """Such as "12 conversations, 840 steps, 3 Feb 2026 to 9 Mar 2026"."""
    parts = [counted(report.conversations, "conversation"), counted(report.steps, "step")]
    return ", ".join(filter(None, [*parts, " to ".join(dict.fromkeys(days(report)))]))


def days(report: ReplayReport) -> list[str]:
    """The first and the last day; none for runs without a time."""
    times = [point.at for point in report.timeline if point.at]
    return [f"{at.day} {at:%b %Y}" for at in times[:1] + times[-1:]]


def headline(report: ReplayReport) -> str:
    if count := report.repeats.count:
        times = "once" if count == 1 else f"{count:,} times"
        return f"Your agent ran into an already solved mistake {times}."
    if report.conversations == 1:
        return "One conversation has no past to learn from. Try again after a few more."
    return "No mistake was seen that an earlier conversation had solved."


def cost(repeats: Repeats) -> str:
    steps = counted(repeats.steps, "step")
    return f"{steps} and {duration(repeats.seconds)}" if repeats.seconds else steps


def duration(seconds: int) -> str:
    if seconds < 90:
        return counted(seconds, "second")
    return f"{round(seconds / 60)} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


def outcomes(repeats: Repeats) -> list[tuple[str, int, str]]:
    """What wellworn would have had for the repeats: each part's key, size and meaning."""
    return [
        ("helped", repeats.helped, "the remedy that the agent then used"),
        ("unconfirmed", repeats.unconfirmed, "an earlier remedy, but the agent went another way"),
        ("other", repeats.other_advice, "other advice"),
        ("none", repeats.no_advice, "nothing"),
    ]


def record(mistake: Mistake) -> str:
    repeats = mistake.repeats
    return (
        f"{counted(repeats.count, 'repeat')} like this in "
        f"{counted(mistake.conversations, 'conversation')}, costing {cost(repeats)}. "
        f"wellworn had the remedy for {repeats.helped or 'none'}."
    )


def price(report: ReplayReport) -> list[tuple[str, str]]:
    """What wellworn would have cost: each figure, with the words that follow it."""
    fixes, alarms, tokens = report.fixes, report.alarms, report.tokens
    each = round(tokens.total / max(report.conversations, 1))
    commands = counted(alarms.commands, "command")
    wrong = (
        f"{fixes.wrong:,} of {counted(fixes.given, 'fix', 'fixes')}",
        f"would have been wrong; {fixes.right:,} right, and {fixes.unknown:,} cannot be told.",
    )
    kinds = [
        (alarms.needless_stops, alarms.stops, "stop"),
        (alarms.needless_warnings, alarms.warnings, "warning"),
    ]
    shares = [f"{part:,} of {counted(whole, noun)}" for part, whole, noun in kinds if whole]
    more = "".join(f"and {share} " for share in shares[1:])
    return [
        wrong if fixes.given else ("No fix", "would have been given."),
        (shares[0], f"{more}would have been needless, in {commands}.")
        if shares
        else ("No stop", f"and no warning in {commands}."),
        (
            counted(each, "token"),
            f"of advice a conversation, {tokens.total:,} in all: {tokens.briefs:,} in briefs, "
            f"{tokens.prompts:,} at prompts, {tokens.commands + tokens.failures:,} in fixes.",
        ),
    ]
