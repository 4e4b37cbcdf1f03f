"""A method or a caution, written down for a reader."""

import re
from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from wellworn.learn.calls import asks_for_something_else, tool_label
from wellworn.learn.evidence import MAX_CUES, pattern_id, support_of
from wellworn.learn.methods.alignment import aligned_steps
from wellworn.learn.methods.contrast import quotable, refusal_text, warnings
from wellworn.learn.methods.kinds import Variant
from wellworn.learn.methods.observations import MethodObservation, changes_something
from wellworn.learn.phrases import alike, capitalised, generalised, joined, listed, topic, typical
from wellworn.learn.speech import shortened
from wellworn.lessons.typed_steps import with_commands
from wellworn.model.context import TaskContext
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.model.sighting import Sighting
from wellworn.model.standing import Support
from wellworn.steps.tools import hands_over, is_authentication, tool_words

_FRAGMENT = re.compile(r"(?:my|a|the|some|this|that) ")


def write_method(id: UUID, way: Variant, failed: Sequence[MethodObservation]) -> Procedure:
    traces, failed = [run.detail.quotable for run in way.runs], [each.quotable for each in failed]
    verified = [trace for trace in traces if trace.outcome == "success"]
    procedure = _described(id, way.runs, aligned_steps(verified if len(verified) > 1 else traces))
    if way.entry:
        procedure.goal += f", given the {' '.join(tool_words(way.entry)).lower()}"
    procedure.warnings = warnings(traces, failed)
    needed = set.intersection(*(trace.names for trace in traces))
    in_vain = sum(trace.home == traces[0].home and needed <= trace.names for trace in failed)
    procedure.support = Support(len(traces) + in_vain, len(verified), way.runs[0].at)
    if in_vain > max(len(traces), 1) and not traces[0].narrated:
        procedure.warnings.append(
            f"The steps alone are not enough: {in_vain} runs took them and failed. "
            "Check that the request and the rules call for them, and check each argument"
        )
    return procedure


def write_caution(id: UUID, runs: Sequence[Sighting[MethodObservation]]) -> Procedure | None:
    """A caution from failed runs; None if they left nothing to warn of."""
    telling = [run for run in runs if run.detail.quotable.reason or run.detail.stuck_at]
    if not telling:
        return None
    trace, steps = telling[0].detail, aligned_steps([run.detail for run in telling])
    reason = trace.quotable.reason
    if stuck := trace.stuck_at:
        tool = None if trace.narrated and " " in stuck.step else stuck.step.partition(" ")[0]
        steps = [step for step in steps if not tool or step.tool_hint != tool]
        if tool:
            steps.append(ProcedureStep(0, f"Call `{tool}`", tool, kind="call", command=tool))
        else:
            steps += with_commands([ProcedureStep(0, stuck.step)])
        refusals = quotable([run.detail for run in telling])
        reason = reason or refusal_text(next(r for r in refusals if r.step == stuck.step))
    caution = _described(id, telling, [replace(s, order=i) for i, s in enumerate(steps, 1)])
    caution.kind, caution.reason = "caution", reason
    return caution


def _described(
    id: UUID, runs: Sequence[Sighting[MethodObservation]], steps: list[ProcedureStep]
) -> Procedure:
    traces = [run.detail.quotable for run in runs]
    requests = typical([trace.request for trace in traces])
    tools = [step.tool_hint for step in steps if step.tool_hint]
    goal = _stated_goal(traces) or _goal_from_steps(steps)
    if changes := [tool for tool in _changes(tools) if not hands_over(tool)]:
        # A conversation may open with one wish and end by granting another.
        requests = [said for said in requests if not asks_for_something_else(said, changes)]
    return Procedure(
        id=id,
        goal=goal,
        situation=f"{_occasion(traces[0], tools)} {_examples(goal, requests)}".strip(),
        steps=steps,
        context=TaskContext(
            complexity="Simple"
            if len(steps) <= 3
            else "Moderate"
            if len(steps) < 12
            else "Complex",
            tags=list(dict.fromkeys(tool_words(tool)[-1].lower() for tool in _changes(tools))),
        ),
        cues=list(dict.fromkeys(filter(None, (trace.cue for trace in traces))))[:MAX_CUES],
        origin="learned",
        support=support_of(runs, 0),
        source_episodes=[run.episode for run in runs],
        source_patterns=[pattern_id(traces[0].home)],
    )


def _stated_goal(traces: Sequence[MethodObservation]) -> str:
    """The request, if it is worded as a task and most of the runs had one like it."""
    titles = [trace.request for trace in traces if trace.is_title or trace.narrated]
    usual = next(iter(typical(titles)), "")
    like = [title for title in titles if title == usual or alike(title, usual)]
    if not usual or (2 * len(like) <= len(traces) and not traces[0].narrated):
        return ""
    return capitalised(generalised(usual, titles))


def _changes(tools: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(changes_something, tools)))


def _goal_from_steps(steps: Sequence[ProcedureStep]) -> str:
    tools = [step.tool_hint for step in steps if step.tool_hint]
    if not tools:
        return shortened(steps[-1].action)
    needed = [step.tool_hint for step in steps if step.tool_hint and not step.optional] or tools
    if changes := _changes(needed) or _changes(tools):
        return shortened(joined([tool_label(tool, any_one=True) for tool in changes]))
    needed = [tool for tool in needed if not is_authentication(tool)] or needed
    things = dict.fromkeys(" ".join(tool_words(tool)[1:]).lower() for tool in needed[:3])
    if "" in things:
        return joined([tool_label(tool) for tool in needed[:3]])
    return shortened(f"Answer from the {listed(things)}, changing nothing")


def _occasion(trace: MethodObservation, tools: Sequence[str]) -> str:
    """When the method applies, if all that it does is hand the customer over; else ""."""
    if trace.is_title or not tools or trace.outcome == "failure":
        return ""
    if not (changes := _changes(tools)):  # its examples may ask for one, so say when it fits
        return "The request needs no change, or none can be made."
    return "No other tool may do what is asked." if all(map(hands_over, changes)) else ""


def _examples(goal: str, requests: Sequence[str]) -> str:
    """A few of the requests that led to it, each unlike those before."""
    examples: list[str] = []
    for request in requests:
        whole = len(request) <= 70 and not _FRAGMENT.match(request)
        if whole and not any(alike(request, said) for said in examples):
            examples.append(request)
    examples = [example for example in examples if topic(example) != topic(goal)][:3]
    return "Asked for as " + " or ".join(f'"{each}"' for each in examples) + "." if examples else ""
