"""How two graphs differ in what they ask for. Counts of support and provenance are passed over."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Literal

from wellworn.graph.model.conditions import Condition
from wellworn.graph.model.outline import Fields, NodeKey, Outline, matching_ids, outline, renamed
from wellworn.graph.model.structure import Graph
from wellworn.model.arguments import checked_kind
from wellworn.model.codec import from_data

_CONDITION_FIELDS = frozenset({"when", "until", "conditions", "needs", "invariants"})


@dataclass(frozen=True, slots=True)
class GraphChange:
    kind: Literal["added", "removed", "changed", "moved"]
    node: str
    """Such as "action fill-kettle"."""
    field: str = ""
    before: Any = None
    after: Any = None

    def __str__(self) -> str:
        if self.kind == "changed":
            before, after = shown(self.field, self.before), shown(self.field, self.after)
            return f"changed {self.node}, {self.field}: {before} -> {after}"
        return f"{self.kind} {self.node}{_summary(self.after or self.before or {})}"


def compare_graphs(before: Graph, after: Graph) -> list[GraphChange]:
    """What would turn one graph into the other. Nodes are matched by id, else by their actions."""
    old = outline(checked_kind(before, "before", Graph))
    new = outline(checked_kind(after, "after", Graph))
    ids = matching_ids(old, new)
    changes = [
        GraphChange("changed", str(part), "id", part.id, ids[part.id])
        for part in old
        if part.id in ids and part.kind in ("milestone", "state", "action")
    ]
    old = renamed(old, ids)
    changes += [
        GraphChange("removed", str(part), before=old[part]) for part in old if part not in new
    ]
    for part, fields in new.items():
        if part in old:
            changes += _changed_fields(part, old[part], fields)
        else:
            changes.append(GraphChange("added", str(part), after=fields))
    return changes + [GraphChange("moved", str(part)) for part in moved(old, new)]


def moved(old: Outline, new: Outline) -> list[NodeKey]:
    """The parts that changed places with others of their kind in the same holder."""
    found: list[NodeKey] = []
    before, after = _siblings(old, new), _siblings(new, old)
    for family, parts in after.items():
        blocks = SequenceMatcher(None, before[family], parts, autojunk=False).get_matching_blocks()
        stayed = {part for _, start, size in blocks for part in parts[start : start + size]}
        found += [part for part in parts if part not in stayed]
    return found


def shown(field: str, value: Any) -> str:
    """A field's value, for a person."""
    if value is None:
        return "(none)"
    if field in _CONDITION_FIELDS:
        listed = value if isinstance(value, list) else [value]
        return "; ".join(map(str, from_data(list[Condition], listed, field)))
    return json.dumps(value, ensure_ascii=False)


def _siblings(parts: Outline, others: Outline) -> dict[tuple[str, str], list[NodeKey]]:
    families: dict[tuple[str, str], list[NodeKey]] = {}
    for part, fields in parts.items():
        ordered = part.kind in ("milestone", "state", "action", "exit")
        if ordered and part in others and others[part].get("in") == fields.get("in"):
            within = part.id if part.exit else fields.get("in", "")
            families.setdefault((part.kind, within), []).append(part)
    return families


def _changed_fields(part: NodeKey, old: Fields, new: Fields) -> Iterator[GraphChange]:
    for field in old | new:
        if field != "support" and old.get(field) != new.get(field):
            yield GraphChange("changed", str(part), field, old.get(field), new.get(field))


def _summary(fields: Fields) -> str:
    telling = [field for field in ("do", "to", "when") if field in fields]
    return "".join(f", {field}: {shown(field, fields[field])}" for field in telling)
