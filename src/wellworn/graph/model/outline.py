"""A graph as a flat list of named parts, which is the form that two graphs are compared in."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from wellworn.graph.model.structure import Graph
from wellworn.text.sets import jaccard

Fields = dict[str, Any]


class NodeKey(NamedTuple):
    kind: str
    id: str
    exit: str = ""
    """Which of its state's exits it is: "retry", or "retry 2" for the second of that kind."""

    def __str__(self) -> str:
        if self.exit:
            return f"exit {self.exit} of state {self.id}"
        return f"{self.kind} {self.id}".strip()


Outline = dict[NodeKey, Fields]
"""In the document's order. A state or an action names what holds it in its field `in`."""

ROOT = NodeKey("graph", "")
HOLDER = {"state": "milestone", "action": "state"}
_TABLES = {"parameter": "parameters", "object": "objects"}
# Two nodes with different ids are the same one if this share of their actions is the same.
LEAST_OVERLAP = 0.5


def outline(graph: Graph) -> Outline:
    """The graph's parts and their fields, without the provenance and the comments."""
    document = graph.to_document()
    document.pop("provenance", None)
    parts = {ROOT: document}
    for kind, table in _TABLES.items():
        parts |= {NodeKey(kind, name): fields for name, fields in document.pop(table, {}).items()}
    for milestone in document.pop("milestones"):
        name = milestone.pop("id")
        parts[NodeKey("milestone", name)] = milestone
        for state in milestone.pop("states"):
            parts.update(_state_parts(state | {"in": name}))
    return parts


def _state_parts(state: Fields) -> Iterator[tuple[NodeKey, Fields]]:
    name, groups, exits = state.pop("id"), state.pop("groups", []), state.pop("exits", [])
    yield NodeKey("state", name), state
    seen: Counter[str] = Counter()
    for group in groups:
        actions = group.pop("actions")
        if earlier := seen[repr(group)]:
            group = group | {"number": earlier + 1}
        seen[repr({key: value for key, value in group.items() if key != "number"})] += 1
        for action in actions:
            where = {"in": name, "group": group} if group else {"in": name}
            yield NodeKey("action", action.pop("id")), action | where
    for way in exits:
        kind = way.get("kind", "advance")
        seen[kind] += 1
        yield NodeKey("exit", name, f"{kind} {seen[kind]}" if seen[kind] > 1 else kind), way


def holder(part: NodeKey, fields: Fields) -> NodeKey | None:
    if part.kind == "exit":
        return NodeKey("state", part.id)
    return NodeKey(HOLDER[part.kind], fields["in"]) if part.kind in HOLDER else None


def graph_from(parts: Outline) -> Graph:
    """The reverse of `outline`. A milestone that holds no state is left out."""
    held: dict[tuple[str, NodeKey | None], list[tuple[NodeKey, Fields]]] = {}
    for part, fields in parts.items():
        own = {key: value for key, value in fields.items() if key != "in"}
        held.setdefault((part.kind, holder(part, fields)), []).append((part, own))

    def state(part: NodeKey, fields: Fields) -> Fields:
        actions = [own | {"id": action.id} for action, own in held.get(("action", part), [])]
        groups = [
            {key: value for key, value in group.items() if key != "number"}
            | {"actions": [*members]}
            for group, members in groupby(actions, key=lambda action: action.pop("group", {}))
        ]
        exits = [own for _, own in held.get(("exit", part), [])]
        return fields | {"id": part.id, "groups": groups, "exits": exits}

    document = dict(parts[ROOT])
    for kind, table in _TABLES.items():
        document[table] = {part.id: fields for part, fields in held.get((kind, None), [])}
    document["milestones"] = [
        fields | {"id": part.id, "states": [state(*entry) for entry in held["state", part]]}
        for part, fields in held.get(("milestone", None), [])
        if ("state", part) in held
    ]
    return Graph.from_document(document)


def matching_ids(parts: Outline, model: Outline) -> dict[str, str]:
    """For the nodes that `model` knows under another id, that id."""
    ids: dict[str, str] = {}
    used = {part.id for part in parts if part.kind not in _TABLES}
    for kind in ("action", "state", "milestone"):
        ours, theirs = _contents(parts, kind), _contents(model, kind)
        free = {name: content for name, content in theirs.items() if name not in used}
        for name, content in ours.items():
            overlaps = {other: jaccard(content, free[other]) for other in free}
            best = max(overlaps, key=overlaps.__getitem__, default="")
            if name not in theirs and overlaps.get(best, 0) >= LEAST_OVERLAP:
                ids[name] = best
                del free[best]
    return ids


def renamed(parts: Outline, ids: dict[str, str]) -> Outline:
    def fields_of(fields: Fields) -> Fields:
        new: Fields = {
            key: ids.get(fields[key], fields[key]) for key in ("in", "to") if key in fields
        }
        if "requires" in fields:
            new["requires"] = [ids.get(name, name) for name in fields["requires"]]
        return fields | new

    return {
        part if part.kind in _TABLES else part._replace(id=ids.get(part.id, part.id)): fields_of(
            own
        )
        for part, own in parts.items()
    }


def _contents(parts: Outline, kind: str) -> dict[str, set[str]]:
    """The words of the actions within each node of one kind."""
    contents: dict[str, set[str]] = {part.id: set() for part in parts if part.kind == kind}
    for part, fields in parts.items():
        if part.kind == "action":
            state = fields["in"]
            nodes = {
                "action": part.id,
                "state": state,
                "milestone": parts[NodeKey("state", state)]["in"],
            }
            contents[nodes[kind]].add(fields["do"].casefold())
    return contents
