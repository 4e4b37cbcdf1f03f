"""Makes a whole graph again of the parts that a merge chose one by one."""

from dataclasses import dataclass

from msgspec.structs import replace

from wellworn.graph.model.outline import NodeKey, Outline, graph_from, holder
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.model.routes import unreachable_states
from wellworn.graph.model.structure import DONE, Graph, Provenance

Moments = dict[str, tuple[int, ...]]


@dataclass(frozen=True, slots=True)
class Conflict:
    node: str
    """Such as "action fill-kettle"."""
    message: str
    """What was kept, and what the other graph has."""

    def __str__(self) -> str:
        return f"{self.node}: {self.message}"


def repaired(parts: Outline, ours: Outline, theirs: Outline, conflicts: list[Conflict]) -> Graph:
    """The graph of the parts, without references to what is gone. Adds to `conflicts`."""
    parts = _rehoused(parts, ours, conflicts)
    known = theirs | ours
    for name in sorted(unreachable_states(graph_from(_relinked(parts, known)))):
        state = NodeKey("state", name)
        held = [part for part, fields in parts.items() if holder(part, fields) == state]
        if state not in ours and not any(part in ours for part in held):
            conflicts.append(Conflict(str(state), "left out; no exit that was kept leads to it"))
            parts = {part: own for part, own in parts.items() if part not in (state, *held)}
    return graph_from(_relinked(parts, known))


def within_our_states(theirs: Outline, ours: Outline) -> tuple[Outline, list[Conflict]]:
    """Their parts, less all that could change the way through our states and actions."""
    strange = [part for part in theirs if part.kind == "state" and part not in ours]
    kept: Outline = {}
    for part, fields in theirs.items():
        if part in ours:
            kept[part] = {key: value for key, value in fields.items() if key != "requires"}
        elif not (part.exit or part in strange or holder(part, fields) in strange):
            kept[part] = fields
    return kept, [
        Conflict(str(part), "left out; it has no place in this graph") for part in strange
    ]


def _rehoused(parts: Outline, ours: Outline, conflicts: list[Conflict]) -> Outline:
    """The parts, each in a holder: if its own is gone, ours joins the nearest and theirs goes."""
    housed: Outline = {}
    latest = {part.kind: part.id for part in reversed(parts)}
    for part, fields in parts.items():
        home = holder(part, fields)
        if home is None or home in parts:
            housed[part] = fields
            latest[part.kind] = part.id
        elif part in ours and not part.exit and home.kind in latest:
            housed[part] = fields | {"in": latest[home.kind]}
            latest[part.kind] = part.id
        else:
            conflicts.append(Conflict(str(part), f"left out, since its {home} is gone"))
    return housed


def _relinked(parts: Outline, known: Outline) -> Outline:
    """Leads each exit and requirement past the parts that are gone."""
    filled = {fields["in"] for part, fields in parts.items() if part.kind == "state"}
    present = {part for part in parts if part.kind != "milestone" or part.id in filled}
    linked: Outline = {}
    for part, fields in parts.items():
        linked[part] = dict(fields)
        if "requires" in fields:
            linked[part]["requires"] = _still_required(part, fields["requires"], present, known)
        if "to" in fields:
            linked[part]["to"] = _next_present(fields["to"], present, known)
    return linked


def _still_required(
    part: NodeKey, names: list[str], present: set[NodeKey], known: Outline
) -> list[str]:
    waiting, kept = list(names), []
    for name in waiting:
        required = NodeKey(part.kind, name)
        if required in present:
            kept.append(name)
        else:
            inherited = known.get(required, {}).get("requires", [])
            waiting += [other for other in inherited if other not in (*waiting, part.id)]
    return kept


def _next_present(name: str, present: set[NodeKey], known: Outline) -> str:
    passed = set()
    while name != DONE and NodeKey("state", name) not in present and name not in passed:
        passed.add(name)
        name = known.get(NodeKey("exit", name, "advance"), {}).get("to", name)
    return name


def merged_provenance(
    ours: Graph, theirs: Graph, ids: dict[str, str], merged: Graph
) -> Provenance | None:
    """Their provenance, with ours for the demonstrations that they lack."""
    mine, other = ours.provenance or Provenance(), theirs.provenance or Provenance()
    shared = {each.episode: each.id for each in other.demonstrations}
    names = UniqueNames(*shared.values())
    only_ours = [each for each in mine.demonstrations if each.episode not in shared]
    new_names = {each.id: names.take(each.id) for each in only_ours}

    def own(moments: Moments) -> Moments:
        return {new_names[name]: steps for name, steps in moments.items() if name in new_names}

    their_moments = {ids.get(action, action): found for action, found in other.moments.items()}
    moments = {
        action.id: own(mine.moments.get(action.id, {})) | their_moments.get(action.id, {})
        for action in merged.actions()
    }
    dropped = [replace(entry, moments=own(entry.moments)) for entry in mine.dropped]
    demonstrations = [replace(e, id=new_names[e.id]) for e in only_ours]
    provenance = Provenance(
        demonstrations=(*demonstrations, *other.demonstrations),
        moments={action: found for action, found in moments.items() if found},
        dropped=(*(entry for entry in dropped if entry.moments), *other.dropped),
    )
    return provenance if provenance != Provenance() else None
