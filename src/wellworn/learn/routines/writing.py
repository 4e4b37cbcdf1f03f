"""A routine, written down for a reader."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellworn.learn.details import Seen, pattern_id, support_of
from wellworn.learn.phrases import alike, capitalised, generalised, joined, listed, lowered, typical
from wellworn.learn.routines.belonging import REQUIRED, USUAL
from wellworn.learn.routines.forms import Form
from wellworn.learn.routines.glossary import JOBS, framework_of, job_of, language_of
from wellworn.learn.routines.grouping import PREFIX, Member
from wellworn.learn.routines.habits import EXPLAINED, HINT_WEIGHT, STALE_AFTER, Habit, is_verified
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.moves import REPRODUCE
from wellworn.learn.routines.uses import Use
from wellworn.learn.routines.variants import variants
from wellworn.learn.routines.worth import ASKED_FOR
from wellworn.model.context import TaskContext
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure, ProcedureStep

MAX_CUES = 24
_EXAMPLE = re.compile(r"(?=.* )(?!.*(?:<id>|<url>|(?<!\S)/)).{1,70}")
"""A request that reads well on its own: no slash command, and no id or link taken out of it."""
MAX_WARNINGS = 3
MAX_GOAL = 80
ROUTINE = "routine"
"""The tag of a procedure that serves unrelated tasks."""


def write_routine(lead: Habit, members: Sequence[Member]) -> Procedure:
    own = [member.habit for member in members if member.absorbed]
    # Which of its commands leads can change with the next episode; the id must not.
    core = (member.habit for member in members if member.absorbed and not member.optional)
    namesake = max(core, key=lambda habit: habit.standing)
    goal = _goal(lead, members)
    procedure = Procedure(
        id=derived_id("procedure", PREFIX + namesake.head),
        goal=goal,
        situation=_situation(lead, own, goal),
        steps=[replace(step, order=i) for i, step in enumerate(_steps(lead, members), 1)],
        warnings=list(dict.fromkeys(_warnings(lead, members)))[:MAX_WARNINGS],
        context=_context(lead, members),
        cues=_cues(lead, own),
        origin="learned",
        support=support_of(lead.runs, lead.verified, lead.scale),
        source_episodes=[run.episode for run in lead.runs],
        source_patterns=[pattern_id(PREFIX + habit.head) for habit in own],
    )
    if (failure := lead.breakdown) is not None:
        procedure.status = "stale"
        procedure.reason = f"{_code(failure.forms[0])} failed in its last {STALE_AFTER} runs"
        procedure.reason += f": {failure.error}" if failure.error else ""
    return procedure


def write_caution(habit: Habit, steps: Sequence[Seen[Use]]) -> Procedure:
    """For a command that has only been seen to fail. `steps` are the uses of its latest run."""
    failures = [each for each in habit.seen if each.detail.blamed]
    last = failures[0].detail
    failed = f"{_code(last.forms[0])} failed" + (f": {last.error}" if last.error else "")
    ended = f"the run that used {_code(last.forms[0])} ended in failure"
    return Procedure(
        id=derived_id("caution", PREFIX + habit.head),
        kind="caution",
        goal=capitalised(last.request) or f"Run `{habit.head}`",
        reason=last.reason or (failed if last.verdict in ("failed", "wrong") else ended),
        steps=[
            ProcedureStep(i, _code(step.detail.forms[0]), step.detail.tool)
            for i, step in enumerate(steps, 1)
        ],
        cues=typical([each.detail.request for each in failures])[:MAX_CUES],
        origin="learned",
        support=support_of(failures, 0),
        source_episodes=[each.episode for each in failures],
        source_patterns=[pattern_id(PREFIX + habit.head)],
    )


def _code(form: Form) -> str:
    return f"`{' '.join(form)}`"


def _goal(lead: Habit, members: Sequence[Member]) -> str:
    """The request, if that is what the runs had in common; else what the commands do."""
    main = [m.habit for m in members if m.absorbed and m.habit.role == lead.role]
    opening = lead.occasions == 1 and any(use.opening for use in lead.uses)
    common = lead.is_common_knowledge or lead.role == Role.CHECK
    if lead.request and (opening or (len(lead.request.split()) > 1 and not common)):
        return capitalised(generalised(lead.request, [use.request for use in lead.uses]))
    jobs = list(dict.fromkeys(job.verb for habit in main if (job := job_of(habit.head))))
    if lead.role == Role.CHECK and len(jobs) > 1:
        return capitalised(f"{listed(jobs)} the code")
    usual = [habit for habit in main if habit is lead or lead.company[habit.head] >= USUAL]
    labels = list(dict.fromkeys(habit.label for habit in usual if habit.label))
    if labels and len(together := joined(labels)) <= MAX_GOAL:
        return together
    return lead.label or capitalised(lead.request) or f"Run `{lead.head}`"


def _situation(lead: Habit, own: Sequence[Habit], goal: str) -> str:
    if lead.occasions == 1:
        return ""
    parts = []
    if sum(bool(use.edited) for use in lead.uses) >= REQUIRED * len(lead.uses):
        commits = (use.neighbours.get("git commit") for use in lead.uses)
        before_commit = sum(each is not None and each.offset > 0 for each in commits)
        often = before_commit >= max(2, len(lead.uses) / 4)
        parts.append("After changing code" + (", before a commit." if often else "."))
    goal_says_it = alike(goal, lead.request) and not lead.is_common_knowledge
    if examples := [] if goal_says_it else _examples(own)[:2]:
        parts.append("Asked for as " + " or ".join(f'"{cue}"' for cue in examples) + ".")
    return " ".join(parts)


def _examples(own: Sequence[Habit]) -> list[str]:
    """Requests that show when it applies: those that name what it does, and have no slot, first."""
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
    return sorted(named or shares, key=lambda said: ("<" in said, -min(shares[said], HINT_WEIGHT)))


def _steps(lead: Habit, members: Sequence[Member]) -> Iterator[ProcedureStep]:
    episodes = {run.episode for run in lead.runs}
    own_task = lead.is_one_task and lead.role == Role.ACT and not lead.is_common_knowledge
    edit_due = own_task or lead.occasions == 1 or members[0].habit.head == REPRODUCE
    for member in members:
        habit = member.habit
        runs = [run for run in habit.runs if run.episode in episodes] or habit.runs
        if edit_due and habit.head != REPRODUCE and (edit := _edit(runs)):
            edit_due = False
            yield ProcedureStep(0, edit)
        form, use = habit.form(runs), runs[0].detail
        tool = use.tool
        # Seen once, in a short run, each call of a command was a step of its own.
        apart = lead.occasions == 1 and use.short and habit.role == Role.ACT
        for each in use.forms if apart else [form]:
            yield ProcedureStep(0, _action(habit, each), tool, optional=member.optional)
        if member.absorbed:
            for label, variant in variants(habit, form):
                yield ProcedureStep(
                    0, f"Or {lowered(label)}: {_code(variant)}", tool, optional=True
                )


def _action(habit: Habit, form: Form) -> str:
    label = habit.label
    if label == JOBS[-1].label and (form[-1].endswith(">") or "<path>" in form):
        label = "Run the tests that cover the change"
    return f"{label}: {_code(form)}" if label else f"Run {_code(form)}"


def _edit(runs: Sequence[Seen[Use]]) -> str:
    """The step that stands for the editing done before a command, if most runs did some."""
    needed = REQUIRED * len(runs)
    if sum(bool(run.detail.edited) for run in runs) < needed:
        return ""
    paths = Counter(path for run in runs for path in run.detail.edited)
    usual = [
        f"`{path}`"
        for path, count in paths.items()
        if count >= needed and path[:1].isalnum() and ":" not in path and "repro" not in path
    ]
    return f"Edit {listed(usual)}" if 0 < len(usual) <= 3 else "Make the change"


def _warnings(lead: Habit, members: Sequence[Member]) -> Iterator[str]:
    uses = [use for member in members if member.absorbed for use in member.habit.uses]
    yield from (f'The user said: "{use.correction}"' for use in uses if use.correction)
    wrong = Counter(use.rejected for use in uses if use.rejected)
    for rejected, count in wrong.most_common():
        if count > 1 or len(lead.runs) < STALE_AFTER:
            why = f": {rejected.error}" if rejected.error else ""
            yield f"{_code(rejected.form)} does not work here{why}"
    failures = [each.detail for each in lead.seen if each.detail.blamed]
    for failure in failures:
        skipped = [
            member.habit
            for member in members
            if not member.optional
            and member.habit is not lead
            and member.habit.head not in failure.neighbours
            and lead.offset(member.habit.head) < 0
        ]
        if skipped and lead.is_one_task:
            yield f"A run that skipped `{skipped[0].head}` failed" + _because(failure)
        elif failure.reason:
            yield f"A run of {_code(failure.forms[0])} failed{_because(failure)}"


def _because(failure: Use) -> str:
    return f": {why}" if (why := failure.reason or failure.error) else ""


def _cues(lead: Habit, own: Sequence[Habit]) -> list[str]:
    """Each command gets its turn, so that the most frequent does not crowd out the rest."""
    sources = [typical([use.request for use in lead.uses])] if lead.request else []
    for habit in own:
        if habit.role != Role.AID:
            sources.append(habit.cues)
            labels = [label for use in habit.uses if is_verified(use) for label in use.labels]
            sources.append([habit.label, *typical(labels)[:3]])
    if lead.role == Role.CHECK and len({job_of(habit.head) for habit in own}) > 1:
        sources.insert(0, ["Run all the checks"])
    turns = (source[i] for i in range(MAX_CUES) for source in sources if i < len(source))
    return list({cue.casefold(): cue for cue in turns if cue}.values())[:MAX_CUES]


def _context(lead: Habit, members: Sequence[Member]) -> TaskContext:
    programs = list(dict.fromkeys(member.habit.head.split()[0] for member in members))
    seen = Counter(use.language for use in lead.uses if use.language)
    languages = [*filter(None, map(language_of, programs)), *dict(seen.most_common(1))]
    return TaskContext(
        language=next(iter(languages), None),
        framework=next(filter(None, map(framework_of, programs)), None),
        complexity="Simple" if len(members) <= 3 else "Moderate",
        domain="software",
        tags=[ROUTINE] * (lead.occasions > 1) + programs,
    )
