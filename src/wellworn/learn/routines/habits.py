"""A habit: a command that recurs, and all that its latest runs say about it.

Habits are stored, so that routines can be made from them without reading any run again.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import median_low

from msgspec import Struct, field
from msgspec.structs import replace

from wellworn.learn.checks import JOBS, job_of
from wellworn.learn.evidence import MAX_WARNINGS
from wellworn.learn.phrases import topic, typical
from wellworn.learn.routines.agreement import agreed_form, repeated_forms, variant_of
from wellworn.learn.routines.forms import Form
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.languages import language_of
from wellworn.learn.routines.naming import agreed_label, agreed_request, calls_for, shared_terms
from wellworn.learn.routines.novelty import is_particular
from wellworn.learn.routines.uses import CommandUse
from wellworn.lessons.routines import Usage
from wellworn.model.instant import Instant
from wellworn.model.sighting import Sighting
from wellworn.steps.harm import harm_of_call, harm_of_command

REQUIRED, OPTIONAL = 0.6, 0.25
"""The share of a routine's runs that a step needs."""
ALWAYS = 0.85
"""A share of the runs that leaves room for an accident, and no more."""
STALE_AFTER = 3
"""A routine is stale after this many failures in a row."""
_TASKS_OF_ONE_CONVERSATION = 3
"""A check recurs within one conversation if it serves this many tasks."""
_MAX_CUES = 8

UsesByConversation = list[list[CommandUse]]
"""The runs of a command, by conversation."""


class Invocation(Struct, frozen=True, omit_defaults=True):
    form: Form
    label: str = ""
    is_alternative: bool = False


class Habit(Usage, kw_only=True, omit_defaults=True):
    """What a command's runs say of it. Stores hold these: give every new field a default."""

    role: Role
    tool: str
    calls: tuple[Invocation, ...]
    runs: int
    verified: int
    """These two, and `occasions`, are extended from the runs that were read to all."""
    cooccurrence: dict[str, tuple[int, int]]
    """For a command that goes with it: a bit for each run in which it did, and its usual offset."""
    is_particular: bool = False
    is_asked_for: bool = False
    is_task: bool = False
    """Its runs were all asked to do one thing."""
    is_harmful: bool = False
    in_conversation: bool = False
    request: str = ""
    cues: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    skipped: dict[str, str] = field(default_factory=dict)
    """The commands that a failed run left out, each with what came of that."""
    edits: tuple[str, ...] | None = None
    """The files that most runs changed first; None if most changed nothing."""
    trigger: str = ""
    language: str | None = None
    breakdown: str = ""
    """Why it has stopped working."""

    def share(self, other: str) -> float:
        """The share of its runs in which the other command went with it."""
        return self.cooccurrence.get(other, (0, 0))[0].bit_count() / len(self.episodes)


def habit_of(
    head: str, seen: Sequence[Sighting[CommandUse]], total: int, followed_at: Instant | None
) -> Habit | None:
    """The command's habit; None unless it recurs. `seen` are the latest of `total` sightings."""
    runs = [each for each in seen if each.detail.counts and not each.detail.rescue]
    voices = _by_conversation(runs)
    occasions = max(2, round(len(voices) * total / len(seen)))
    if len(voices) < 2:
        if len(runs) < _TASKS_OF_ONE_CONVERSATION or runs[0].detail.role != Role.CHECK:
            return None
        voices = [[run.detail] for run in runs]
    uses, scale = [run.detail for run in runs], total / len(seen)
    verified, role = sum(use.is_verified for use in uses), uses[0].role
    if not verified and any(use.verdict != "unknown" for use in uses):
        return None
    calls = _calls(head, voices)
    said = [kept for voice in voices if (kept := [use for use in voice if use.quoted])]
    particular = is_particular(head, role, calls[0].form) or any(use.correction for use in uses)
    cues = _cues(head, voices, particular)
    in_conversation = bool(uses[0].conversation)
    is_task, request = agreed_request([voice[0].request for voice in voices], in_conversation)
    if in_conversation:  # there one stock prompt, or one slash command, opens much unlike work
        is_named = topic(request) & topic(f"{head} {calls[0].label}")
        is_task = particular and role == Role.ACT and bool(is_named or "<name>" in request)
    is_task = is_task and role != Role.LOOKUP
    if in_conversation and calls[0].label and "<name>" not in request:
        request = ""
    elif not all(use.quoted for use in uses):
        request = agreed_request([voice[0].request for voice in said], in_conversation)[1]
    cooccurrence = _cooccurrence(uses)
    failures = [each.detail for each in seen if each.detail.blamed]
    is_harmful = any(_is_harmful(head, call.form) for call in calls)
    breakdown = _breakdown(seen, followed_at)
    return Habit(
        head=head,
        name="" if is_harmful or breakdown or role == Role.AID else _name(head, calls[0].form),
        role=role,
        tool=uses[0].tool,
        calls=calls,
        episodes=tuple(run.episode for run in runs),
        runs=round(len(runs) * scale),
        verified=round(verified * scale),
        occasions=occasions,
        last_seen=runs[0].at,
        cooccurrence=cooccurrence,
        is_particular=particular,
        is_asked_for=_count(voices, cues) >= max(2, len(voices) * 0.3),
        is_task=is_task,
        is_harmful=is_harmful,
        in_conversation=in_conversation,
        request=request if is_task else "",
        cues=_searched(said, voices, cues, is_task),
        warnings=tuple(dict.fromkeys(warnings_of(uses, failures)))[:MAX_WARNINGS],
        skipped={
            other: _because(failure)
            for failure in failures
            for other, (_, offset) in cooccurrence.items()
            if is_task and offset < 0 and other not in failure.near
        },
        edits=usual_edits(uses),
        trigger=_trigger(uses) if role == Role.ACT and not head.startswith("git ") else "",
        language=next(iter(Counter(use.language for use in uses if use.language)), None),
        breakdown=breakdown,
    )


def sort_key(head: str, role: Role) -> tuple[Role, int, str]:
    """An order among commands that no new episode changes."""
    job = job_of(head)
    return role, JOBS.index(job) if job else -1, head


def code(form: Form) -> str:
    return f"`{' '.join(form)}`"


def plain_label(head: str, role: Role) -> str:
    """What a command does, as far as its name tells; "" if it does not."""
    job = job_of(head) if role == Role.CHECK and ":" not in head else None
    return job.label if job else ""


def _name(head: str, form: Form) -> str:
    """The command's name for the brief; "" for git, curl and tools, which any agent knows."""
    words = [word for word in form if not word.startswith("cd ")]
    named = [i for i, word in enumerate(words) if word.rpartition("/")[2] in head.split()]
    name = " ".join(words[: named[-1] + 1]) if named and words[0] not in ("git", "curl") else ""
    return name if re.fullmatch(r"[\w ./:=-]+", name) else ""


def _by_conversation(runs: Sequence[Sighting[CommandUse]]) -> UsesByConversation:
    voices: dict[object, list[CommandUse]] = defaultdict(list)
    for run in runs:
        voices[run.detail.conversation or run.episode].append(run.detail)
    return [*voices.values()]


def _calls(head: str, voices: UsesByConversation) -> tuple[Invocation, ...]:
    ballots, role = _ballots(voices), voices[0][0].role
    form = agreed_form(ballots, head, acts=role == Role.ACT)
    if _is_harmful(head, form):
        safe = [
            kept for forms in ballots if (kept := [f for f in forms if not _is_harmful(head, f)])
        ]
        form = agreed_form(safe, head) if 2 * len(safe) >= len(ballots) else form
    each_run = [use.forms for voice in voices for use in voice]
    if role == Role.ACT and len(forms := repeated_forms(each_run, REQUIRED)) > 1:
        return tuple(map(Invocation, forms))
    labels = [
        [label for use in voice if _is_like(use.forms[0], form) for label in use.labels]
        for voice in voices
    ]
    label = agreed_label(labels, form, chain.from_iterable(each_run))
    calls = [Invocation(form, label or plain_label(head, role))]
    if role == Role.CHECK and (variant := variant_of(form, voices, head)):
        other, said = variant
        if (label := agreed_label(said, other)) and not _is_harmful(head, other):
            calls.append(Invocation(other, label, is_alternative=True))
    return tuple(calls)


def _is_like(one: Form, other: Form) -> bool:
    """Whether a description of the one fits the other: no option more, and at most one less."""
    ours, theirs = ({w.partition("=")[0] for w in f if w.startswith("--")} for f in (one, other))
    return ours <= theirs and len(theirs - ours) <= 1


def _ballots(voices: UsesByConversation) -> list[list[Form]]:
    """The forms that each conversation used, less those that have since been given up."""
    given_up: set[Form] = set()
    ballots: list[list[Form]] = []
    for voice in voices:
        if forms := [form for use in voice for form in use.forms if form not in given_up]:
            ballots.append(forms)
        rejected = {use.rejected.form for use in voice if use.rejected}
        given_up |= rejected.difference(*ballots) if rejected else set()
    return ballots


def _is_harmful(head: str, form: Form) -> bool:
    is_tool = form[0].startswith(f"{head}(")
    return bool(harm_of_call(head, {}) if is_tool else harm_of_command(" ".join(form)))


def _cooccurrence(uses: Sequence[CommandUse]) -> dict[str, tuple[int, int]]:
    met = Counter(chain.from_iterable(use.near for use in uses))
    return {
        other: (
            sum(1 << i for i, use in enumerate(uses) if other in use.near),
            median_low(use.near[other] for use in uses if other in use.near),
        )
        for other, times in sorted(met.items())
        if times >= max(2, OPTIONAL * len(uses))
    }


def _cues(head: str, voices: UsesByConversation, particular: bool) -> set[str]:
    """The requests that led to it, less those that look like chance."""
    asked = [[cue for use in voice for cue in use.cues] for voice in voices]
    uses = [*chain.from_iterable(voices)]
    at_once = sum(bool(use.cues) and not use.edited for use in uses) >= ALWAYS * len(uses)
    if at_once and particular and uses[0].role == Role.ACT:
        return {*chain.from_iterable(asked)}
    labels = [[label for use in voice for label in use.labels] for voice in voices]
    about, recurring = topic(head) | shared_terms(labels, 0.3), shared_terms(asked, 0.4)
    return {cue for cue in chain.from_iterable(asked) if calls_for(cue, about, recurring)}


def _count(voices: UsesByConversation, cues: set[str]) -> int:
    return sum(any(not cues.isdisjoint(use.cues) for use in voice) for voice in voices)


def _searched(
    said: UsesByConversation, voices: UsesByConversation, cues: set[str], is_task: bool
) -> tuple[str, ...]:
    """The phrases by which recall finds it: requests, and what the agents called it."""
    asked = [cue for voice in said for use in voice for cue in use.cues if cue in cues]
    asked += [voice[0].request for voice in said if is_task]
    labels = [[label for use in voice for label in use.labels] for voice in voices]
    shared = shared_terms(labels, 0.1)
    usual = [label for label in chain.from_iterable(labels) if topic(label) <= shared]
    return (*typical(asked)[:_MAX_CUES], *typical(usual)[:3])


def warnings_of(uses: Sequence[CommandUse], failures: Sequence[CommandUse] = ()) -> Iterator[str]:
    yield from (f'The user said: "{u.correction}"' for u in uses if u.correction and u.quoted)
    for rejected, count in Counter(use.rejected for use in uses if use.rejected).most_common():
        if count > 1 or len(uses) < STALE_AFTER:
            why = f": {rejected.error}" if rejected.error else ""
            yield f"{code(rejected.form)} does not work here{why}"
    for failure in failures:
        if failure.reason and failure.quoted:
            yield f"A task that used {code(failure.forms[0])} went wrong{_because(failure)}"


def _because(failure: CommandUse) -> str:
    why = (failure if failure.quoted else replace(failure, reason="")).reason or failure.error
    return f": {why}" if why else ""


def usual_edits(uses: Sequence[CommandUse]) -> tuple[str, ...] | None:
    needed = REQUIRED * len(uses)
    if sum(bool(use.edited) for use in uses) < needed:
        return None
    paths = Counter(path for use in uses for path in use.edited)
    return tuple(
        path
        for path, count in paths.items()
        if count >= needed and path[:1].isalnum() and ":" not in path
    )


def _trigger(uses: Sequence[CommandUse]) -> str:
    """The file, or kind of file, whose change nearly always came just before the command."""
    votes: Counter[tuple[int, str]] = Counter()
    for use in uses:
        paths = [path for path in use.edited if re.fullmatch(r"[\w.][\w./@-]*", path)]
        votes.update({(0, path) for path in paths} | {*_kinds_of(paths[-1] if paths else "")})
    usual = (
        found
        for found, count in votes.items()
        if count >= ALWAYS * len(uses) and (count > 2 or not language_of(found[1]))
    )
    return min(usual, default=(0, ""))[1]


def _kinds_of(path: str) -> Iterator[tuple[int, str]]:
    """Patterns that match it, the narrowest first. Source code changes in every task."""
    folder, _, file = path.rpartition("/")
    if folder and "." in file and not language_of(file):
        yield 1, f"{folder.partition('/')[0]}/**/{file}"
        yield 2, f"{folder}/*.{file.rpartition('.')[2]}"


def _breakdown(seen: Sequence[Sighting[CommandUse]], followed_at: Instant | None) -> str:
    """Why the command has stopped working; "" if it has not."""
    since = (each.detail for each in seen if followed_at is None or each.at > followed_at)
    last = [use for use in since if use.verdict != "unknown"][:STALE_AFTER]
    if len(last) < STALE_AFTER or not all(use.is_broken for use in last):
        return ""
    why = f": {last[0].error}" if last[0].error else ""
    return f"{code(last[0].forms[0])} failed in its last {STALE_AFTER} runs{why}"
