"""A method or a caution, written down for a reader."""

from collections.abc import Sequence
from uuid import UUID

from wellworn.learn.calls import tool_label, tool_words
from wellworn.learn.details import Seen, pattern_id, support_of
from wellworn.learn.methods.alignment import aligned_steps
from wellworn.learn.methods.contrast import failed_steps, refusal_text, warnings
from wellworn.learn.methods.traces import Trace, changes_something
from wellworn.learn.phrases import alike, capitalised, joined, shortened, topic, typical
from wellworn.model.context import TaskContext
from wellworn.model.procedure import Procedure, ProcedureStep

MAX_CUES = 24


def write_method(id: UUID, runs: Sequence[Seen[Trace]], failed: Sequence[Trace]) -> Procedure:
    traces = [run.detail for run in runs]
    verified = [trace for trace in traces if trace.outcome == "success"]
    procedure = _described(id, runs, aligned_steps(verified if len(verified) > 1 else traces))
    procedure.warnings = warnings(traces, failed)
    procedure.support = support_of(runs, len(verified))
    return procedure


def write_caution(id: UUID, runs: Sequence[Seen[Trace]]) -> Procedure | None:
    """None if the runs failed and left nothing to warn of."""
    for run in runs:
        trace = run.detail
        stuck = [refusal for refusal in trace.refusals if not refusal.recovered]
        if trace.reason or stuck:
            caution = _described(id, runs, failed_steps(trace, aligned_steps([trace])))
            caution.kind, caution.reason = "caution", trace.reason or refusal_text(stuck[-1])
            return caution
    return None


def _described(id: UUID, runs: Sequence[Seen[Trace]], steps: list[ProcedureStep]) -> Procedure:
    traces = [run.detail for run in runs]
    requests = typical([trace.request for trace in traces])
    tools = [step.tool_hint for step in steps if step.tool_hint]
    goal = _stated_goal(traces) or _goal_from_steps(traces[0], steps)
    return Procedure(
        id=id,
        goal=goal,
        situation=_situation(goal, requests),
        steps=steps,
        context=TaskContext(
            complexity="Simple"
            if len(steps) <= 3
            else "Moderate"
            if len(steps) < 12
            else "Complex",
            tags=list(dict.fromkeys(tool_words(tool)[-1].lower() for tool in _changes(tools))),
        ),
        cues=requests[:MAX_CUES],
        origin="learned",
        support=support_of(runs, 0),
        source_episodes=[run.episode for run in runs],
        source_patterns=[pattern_id(traces[0].home)],
    )


def _stated_goal(traces: Sequence[Trace]) -> str:
    """The request, if it is worded as a task and most of the runs had one like it."""
    titles = [trace.request for trace in traces if trace.is_title or trace.narrated]
    usual = next(iter(typical(titles)), "")
    like = [title for title in titles if title == usual or alike(title, usual)]
    if not usual or (2 * len(like) <= len(traces) and not traces[0].narrated):
        return ""
    # One word that differs in most runs is the task's parameter.
    words = usual.split()
    odd = [w for w in words[1:] if 2 * sum(topic(w) <= topic(t) for t in titles) <= len(titles)]
    if len(odd) == 1 and len(titles) > 2:
        words[words.index(odd[0], 1)] = "<thing>"
    return capitalised(" ".join(words))


def _changes(tools: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(changes_something, tools)))


def _goal_from_steps(trace: Trace, steps: Sequence[ProcedureStep]) -> str:
    tools = [step.tool_hint for step in steps if step.tool_hint]
    tools += [refusal.step for refusal in trace.refusals if trace.outcome == "failure"]
    if not tools:
        return shortened(steps[-1].action)
    named = _changes(tools) or tools[-1:]
    return shortened(joined([tool_label(tool.partition(" ")[0]) for tool in named]))


def _situation(goal: str, requests: Sequence[str]) -> str:
    """A few of the requests that led to it, each unlike those before."""
    examples: list[str] = []
    for request in requests:
        plain = len(request) <= 60 and "<" not in request
        if plain and not any(alike(request, said) for said in [goal, *examples][not examples :]):
            examples.append(request)
    examples = [example for example in examples if topic(example) != topic(goal)][:3]
    return "Asked for as " + " or ".join(f'"{each}"' for each in examples) + "." if examples else ""
