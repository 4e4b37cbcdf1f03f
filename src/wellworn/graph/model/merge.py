"""Joins two graphs. Where they disagree the first one stands, and the disagreement is reported."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from wellworn.graph.model.diff import moved, shown
from wellworn.graph.model.merge_repairs import (
    Conflict,
    merged_provenance,
    repaired,
    within_our_states,
)
from wellworn.graph.model.outline import Fields, NodeKey, Outline, matching_ids, outline, renamed
from wellworn.graph.model.routes import unreachable_states
from wellworn.graph.model.structure import Graph
from wellworn.graph.model.validation import flaws, require_usable
from wellworn.model.arguments import checked_kind

# Lists whose items stand by themselves, so that both sides can add and remove some.
_SETS = frozenset({"requires", "objects", "invariants", "otherwise", "examples", "verifies"})


@dataclass(frozen=True, slots=True)
class Merged:
    graph: Graph
    conflicts: tuple[Conflict, ...]


def merge_graphs(ours: Graph, theirs: Graph, *, base: Graph | None = None) -> Merged:
    """Bring into `ours` what `theirs` adds.

    Given the `base` that both came from, what either side changed or removed is carried over too.
    The result can always be followed: if the two cannot be joined, it is `ours`, with a conflict.
    """
    mine = outline(require_usable(checked_kind(ours, "ours", Graph)))
    common = {} if base is None else outline(checked_kind(base, "base", Graph))
    common = renamed(common, matching_ids(common, mine))
    other = outline(require_usable(checked_kind(theirs, "theirs", Graph)))
    ids = matching_ids(other, common | mine)
    other = renamed(other, ids)
    attempts: list[tuple[Outline, list[Conflict]]] = [(other, [])]
    if base is None:
        attempts.append(within_our_states(other, mine))
    for parts, left_out in attempts:
        merging = _Merging(mine, parts, common, _share_demonstrations(ours, theirs))
        graph = repaired(merging.parts(), mine, other, merging.conflicts)
        if not (obstacles := _obstacles(graph, ours)):
            graph = replace(graph, provenance=merged_provenance(ours, theirs, ids, graph))
            graph = replace(graph, comments=(*dict.fromkeys([*ours.comments, *theirs.comments]),))
            return Merged(graph, (*merging.conflicts, *left_out))
    reason = f"nothing was taken over, since the two do not fit: {'; '.join(obstacles)}"
    return Merged(ours, (*merging.conflicts, Conflict("graph", reason)))


def _obstacles(merged: Graph, ours: Graph) -> list[str]:
    cut_off = sorted(unreachable_states(merged) - unreachable_states(ours))
    return [
        *(flaw.message for flaw in flaws(merged) if flaw.fatal),
        *(f"no run would reach state {name!r}" for name in cut_off),
    ]


def _share_demonstrations(ours: Graph, theirs: Graph) -> bool:
    first, second = (
        {each.episode for each in graph.provenance.demonstrations} if graph.provenance else set()
        for graph in (ours, theirs)
    )
    return bool(first & second)


class _Merging:
    def __init__(self, ours: Outline, theirs: Outline, base: Outline, overlapping: bool) -> None:
        self.ours, self.theirs, self.base = ours, theirs, base
        self.conflicts: list[Conflict] = []
        self._overlapping = overlapping

    def parts(self) -> Outline:
        merged = {part: self._part(part) for part in self._order()}
        return {part: fields for part, fields in merged.items() if fields is not None}

    def _order(self) -> list[NodeKey]:
        """One side's order, with each part of the other behind the one that it followed there."""
        rearranged = not self.base or moved(self.base, self.ours)
        leading, other = (self.ours, self.theirs) if rearranged else (self.theirs, self.ours)
        if rearranged and (not self.base or moved(self.base, self.theirs)):
            reason = "kept in its place; the other graph has it elsewhere"
            self.conflicts += [Conflict(str(part), reason) for part in moved(other, leading)]
        behind: dict[NodeKey, list[NodeKey]] = {part: [] for part in leading}
        last = next(iter(leading))
        for part in other:
            if part in leading:
                last = part
            else:
                behind[last].append(part)
        return [each for part, followers in behind.items() for each in (part, *followers)]

    def _part(self, part: NodeKey) -> Fields | None:
        ours, theirs, base = self.ours.get(part), self.theirs.get(part), self.base.get(part)
        if ours is not None and theirs is not None:
            values = {field: self._field(part, field) for field in ours | theirs}
            return {field: value for field, value in values.items() if value is not None}
        if base is None:
            return theirs if ours is None else ours
        if ours is not None and _differ(ours, base):
            self.conflicts.append(Conflict(str(part), "kept as edited; the other graph drops it"))
            return ours
        if theirs is not None and _differ(theirs, base):
            self.conflicts.append(Conflict(str(part), "stays removed; the other graph changes it"))
        return None

    def _field(self, part: NodeKey, field: str) -> Any:
        ours, theirs = self.ours[part].get(field), self.theirs[part].get(field)
        base = self.base.get(part, {}).get(field)
        if field == "support":
            counts = [ours or 0, theirs or 0]
            return max(counts) if self._overlapping else max(sum(counts) - (base or 0), 0)
        if theirs in (ours, base):
            return ours
        if field == "requires" and part not in self.base:
            # Adding up the requirements of two demonstrated orders could leave no order at all.
            new = [name for name in theirs or [] if NodeKey(part.kind, name) not in self.ours]
            return [*(ours or []), *new]
        if ours == base or (field == "to" and self._is_detour(part, ours, theirs)):
            return theirs
        if field in _SETS:
            return _merged_set(ours or [], theirs or [], base or [])
        if field == "properties":
            return (theirs or {}) | (ours or {})
        reason = f"kept {field}: {shown(field, ours)}; the other graph has {shown(field, theirs)}"
        self.conflicts.append(Conflict(str(part), reason))
        return ours

    def _is_detour(self, part: NodeKey, ours: str | None, theirs: str | None) -> bool:
        """Whether the other graph only puts a state of its own on the way to our target."""
        if part in self.base or NodeKey("state", theirs or part.id) in self.ours:
            return False
        return any(
            way.exit and NodeKey("state", way.id) not in self.ours and fields.get("to") == ours
            for way, fields in self.theirs.items()
        )


def _differ(first: Fields, second: Fields) -> bool:
    """Whether a part itself was changed, beyond what follows from changes around it."""
    fields = set(first | second) - {"support", "requires", "group", "in"}
    return any(first.get(field) != second.get(field) for field in fields)


def _merged_set(ours: list[Any], theirs: list[Any], base: list[Any]) -> list[Any]:
    kept = [item for item in ours if item in theirs or item not in base]
    return kept + [item for item in theirs if item not in ours and item not in base]
