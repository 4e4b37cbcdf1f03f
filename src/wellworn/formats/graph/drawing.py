"""A graph as a diagram, in Mermaid or in Graphviz's DOT."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import wrap

from wellworn.graph.model import DONE, Graph, State
from wellworn.graph.model.retelling import exit_in_words
from wellworn.graph.model.routes import ABORTED, ways_out
from wellworn.text.plain import plain

LABEL_WIDTH = 48
_MERMAID_ESCAPES = {ord(sign): f"#{ord(sign)};" for sign in '"#&<>`|%\\'}
_DOT_ESCAPES = str.maketrans({'"': r"\"", "\\": r"\\", "&": "&amp;"})


@dataclass(frozen=True, slots=True)
class _Arrow:
    source: str
    target: str
    label: list[str]
    setback: bool = False


def to_mermaid(graph: Graph) -> str:
    ids, arrows = _ids(graph), list(_arrows(graph))
    lines = ["flowchart TD", f"  start([{_mermaid(_wrapped(graph.goal))}])"]
    for number, milestone in enumerate(graph.milestones, 1):
        lines.append(f"  subgraph m{number}[{_mermaid(_wrapped(milestone.name or milestone.id))}]")
        lines += [f"    {ids[state.id]}[{_mermaid(_label(state))}]" for state in milestone.states]
        lines.append("  end")
    lines += [f'  {name}(["{name}"])' for name in _ends(arrows)]
    for arrow in arrows:
        label = f"|{_mermaid(arrow.label)}|" if arrow.label else ""
        lines.append(f"  {arrow.source} {'-.->' if arrow.setback else '-->'}{label} {arrow.target}")
    return "\n".join(lines) + "\n"


def to_dot(graph: Graph) -> str:
    ids, arrows = _ids(graph), list(_arrows(graph))
    lines = [
        "digraph procedure {",
        '  graph [fontname="Helvetica", style=rounded, color=gray, labeljust=l];',
        '  node [fontname="Helvetica", fontsize=11, shape=box];',
        '  edge [fontname="Helvetica", fontsize=10];',
        f"  start [shape=box, style=rounded, label={_dot(_wrapped(graph.goal))}];",
    ]
    for number, milestone in enumerate(graph.milestones, 1):
        lines.append(f"  subgraph cluster_{number} {{")
        lines.append(f"    label={_dot(_wrapped(milestone.name or milestone.id))};")
        lines += [f"    {ids[s.id]} [label={_dot(_label(s))}];" for s in milestone.states]
        lines.append("  }")
    lines += [f"  {name} [shape=oval];" for name in _ends(arrows)]
    for arrow in arrows:
        style = ", style=dashed" if arrow.setback else ""
        lines.append(f"  {arrow.source} -> {arrow.target} [label={_dot(arrow.label)}{style}];")
    return "\n".join([*lines, "}"]) + "\n"


def _ids(graph: Graph) -> dict[str, str]:
    """Generated node ids, since the graph's own may be keywords of either language."""
    states = {state.id: f"s{number}" for number, state in enumerate(graph.states(), 1)}
    return states | {DONE: "done", ABORTED: "aborted"}


def _ends(arrows: list[_Arrow]) -> list[str]:
    return [end for end in ("done", "aborted") if any(arrow.target == end for arrow in arrows)]


def _arrows(graph: Graph) -> Iterator[_Arrow]:
    ids = _ids(graph)
    yield _Arrow("start", "s1", [])
    for state, ways in ways_out(graph).items():
        for way, target in ways:
            yield _Arrow(
                ids[state], ids[target], _wrapped(exit_in_words(way)), way.kind != "advance"
            )


def _label(state: State) -> list[str]:
    named_for_an_action = any(state.name == action.do for action in state.actions())
    lines = [] if named_for_an_action else _wrapped(state.name or state.id)
    for group in state.groups:
        if group.for_each:
            lines += _wrapped(f"for each {group.for_each.name} of {group.for_each.of}:")
        for action in group.actions:
            lines += _wrapped(
                f"• {action.do}" + (f", until {action.until}" if action.until else "")
            )
    return lines


def _wrapped(text: str) -> list[str]:
    return wrap(plain(text), LABEL_WIDTH)


def _mermaid(lines: list[str]) -> str:
    escaped = (line.translate(_MERMAID_ESCAPES) for line in lines)
    return f'"{"<br/>".join(escaped) or " "}"'


def _dot(lines: list[str]) -> str:
    escaped = (line.translate(_DOT_ESCAPES) + r"\l" for line in lines)
    return f'"{"".join(escaped)}"'
