"""What a routine is called, and when it applies."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wellworn.learn.checks import job_of
from wellworn.learn.phrases import alike, generalised, topic, typical
from wellworn.learn.prose import capitalised, joined, listed
from wellworn.learn.routines.belonging import INSEPARABLE, REQUIRED, USUAL
from wellworn.learn.routines.glossary import language_of, only_prepares
from wellworn.learn.routines.grouping import Member
from wellworn.learn.routines.habits import EXPLAINED, HINT_WEIGHT, Habit
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.worth import ASKED_FOR

MAX_GOAL = 80
_EXAMPLE = re.compile(r"(?=.* )(?!.*(?:<id>|<url>|(?<!\S)/))\w.{1,70}")
"""A request that reads well on its own: no slash command, pasted output, id or link."""


def goal_of(lead: Habit, members: Sequence[Member]) -> str:
    """The request, if that is what the runs had in common; else what the commands do."""
    main = [m.habit for m in members if m.absorbed and m.habit.role == lead.role]
    opening = lead.occasions == 1 and any(use.opening for use in lead.uses)
    common = lead.is_common_knowledge or lead.role == Role.CHECK
    leans_on_context = lead.label and re.search(
        r"(?i)^\w+ (?:it|this|that) (?:on|to|up)\b", lead.request
    )
    stands_alone = len(lead.request.split()) > 1 and not leans_on_context
    if lead.request and (opening or (stands_alone and not common)):
        asked = capitalised(generalised(lead.request, [use.request for use in lead.uses]))
        says_too_little = len(topic(asked)) < 2 and re.search(r" to <\w+>", asked)
        first = next(member.habit for member in members if member.habit.role == lead.role)
        return f"{asked} with `{first.head}`" if says_too_little else asked
    jobs = list(dict.fromkeys(job.verb for habit in main if (job := job_of(habit.head))))
    if lead.role == Role.CHECK and len(jobs) > 1:
        return capitalised(f"{listed(jobs)} the code")
    usual = [habit for habit in main if habit is lead or lead.company[habit.head] >= USUAL]
    if not (telling := [habit for habit in usual if not only_prepares(habit.head)]):
        telling = [member.habit for member in members if not member.optional]
    labels = list(dict.fromkeys(habit.label for habit in telling if habit.label))
    # The last step is what the others lead up to.
    for some in (labels, labels[:1] + labels[1:][-1:], labels[-1:]):
        if some and len(together := joined(some)) <= MAX_GOAL:
            return together
    return capitalised(lead.request) or f"Run `{telling[-1].head}`"


def situation_of(lead: Habit, own: Sequence[Habit], goal: str) -> str:
    if lead.occasions == 1:
        return ""
    parts = []
    if changed := trigger(lead):
        parts.append(f"After changing `{changed}`.")
    elif sum(bool(use.edited) for use in lead.uses) >= REQUIRED * len(lead.uses):
        commits = (use.neighbours.get("git commit") for use in lead.uses)
        before_commit = sum(each is not None and each.offset > 0 for each in commits)
        often = lead.role == Role.CHECK and before_commit >= max(2, len(lead.uses) / 4)
        parts.append("After changing code" + (", before a commit." if often else "."))
    if alike(goal, lead.request) and not lead.is_common_knowledge:
        return " ".join(parts)
    if examples := _examples(own):
        parts.append(f"Asked for as {_quoted(examples)}.")
    elif lead.role > Role.RECORD and not changed:
        occasions = _occasions(own, or_during=not parts)
        if len(occasions) > len(parts):  # beside a plainer trigger, one example is chance
            parts.append(f"Used for requests such as {_quoted(occasions)}.")
    return " ".join(parts)


def trigger(lead: Habit) -> str:
    """The file, or kind of file, whose change nearly always came just before the command."""
    if lead.role != Role.ACT or lead.is_git or lead.occasions == 1:
        return ""
    votes: Counter[tuple[int, str]] = Counter()
    for use in lead.uses:
        paths = [path for path in use.edited if re.fullmatch(r"[\w.][\w./@-]*", path)]
        votes.update({(0, path) for path in paths} | {*_kinds_of(paths[-1] if paths else "")})
    usual = (
        found
        for found, count in votes.items()
        if count >= INSEPARABLE * len(lead.uses) and (count > 2 or not language_of(found[1]))
    )
    return min(usual, default=(0, ""))[1]


def _kinds_of(path: str) -> Iterator[tuple[int, str]]:
    """Patterns that match it, the narrowest first. Source code changes in every task."""
    folder, _, file = path.rpartition("/")
    if folder and "." in file and not language_of(file):
        yield 1, f"{folder.partition('/')[0]}/**/{file}"
        yield 2, f"{folder}/*.{file.rpartition('.')[2]}"


def _quoted(requests: Sequence[str]) -> str:
    return " or ".join(f'"{request}"' for request in requests[:2])


def _occasions(own: Sequence[Habit], *, or_during: bool) -> list[str]:
    """Requests that led to it without naming it; failing those, ones during which it ran."""
    cues = [cue for habit in own for cue in habit.cues]
    if or_during and not cues:
        cues = typical([use.request for habit in own for use in habit.uses])
    return [cue for cue, _ in Counter(filter(_EXAMPLE.fullmatch, cues)).most_common()]


def _examples(own: Sequence[Habit]) -> list[str]:
    """Requests that show when it applies: those that name what it does, without a slot first."""
    shares = {
        said: share
        for habit in own
        for cue in habit.cues
        for said in cue.split(". ")
        if _EXAMPLE.fullmatch(said) and (share := habit.explained(said)) > EXPLAINED
    }
    named = [
        said
        for said in shares
        if any(habit.answers(said) for habit in own) and shares[said] > ASKED_FOR
    ]
    if not named and all(habit.role != Role.CHECK for habit in own):
        named = list(shares)
    return sorted(named, key=lambda said: ("<" in said, -min(shares[said], HINT_WEIGHT)))
