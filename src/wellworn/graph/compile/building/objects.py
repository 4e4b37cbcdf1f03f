"""Finds the objects that matter, and which of their properties do."""

from wellworn.graph.compile.building.drafts import StateDraft
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.model import Condition, WorldObject, language, scenes, templates
from wellworn.graph.model.structure import ValueType
from wellworn.graph.tally import once_each

LONGEST_ROLE = 3


def find_objects(
    drafts: list[StateDraft], knowledge: Knowledge
) -> tuple[dict[str, WorldObject], list[tuple[str, ...]]]:
    """The graph's objects, and the roles that matter in each state."""
    properties: dict[str, dict[str, ValueType]] = {}
    for name in dict.fromkeys(name for draft in drafts for name in _readings(draft, knowledge)):
        role, _, trait = name.partition(".")
        if trait:
            properties.setdefault(role, {})[trait] = knowledge.sensors.channels[name].type
    objects = {role: WorldObject(properties=traits) for role, traits in properties.items()}
    actions = [action for draft in drafts for action, _ in draft.actions]
    for action in actions:
        objects.update({choice.name: WorldObject(kind=choice.kind) for choice in action.choose})
        found = templates.names(" ".join(action.find))
        objects.update({name: WorldObject() for name in found if name not in objects})
    named = [_things(draft) for draft in drafts]
    mentions = once_each(_named(action.do) for action in actions)
    for name in dict.fromkeys(name for own in named for name in own):
        role = name.replace(" ", "_")
        if (
            role not in objects
            and name.split()[-1] not in objects
            and (knowledge.world or mentions[name] > 1)
        ):
            objects[role] = WorldObject(kind=name.split()[-1] if " " in name else "")
    return objects, [_roles(draft, objects, knowledge) for draft in drafts]


def _conditions(draft: StateDraft) -> list[Condition]:
    own = [c for action, _ in draft.actions for c in (*action.needs, action.until) if c]
    return [*draft.conditions, *own, *(link.exit.when for link in draft.links if link.exit.when)]


def _readings(draft: StateDraft, knowledge: Knowledge) -> list[str]:
    names = [name for condition in _conditions(draft) for name in condition.names()]
    names += [name for action, _ in draft.actions for name in action.verifies]
    return [name for name in names if name in knowledge.sensors.channels]


def _named(text: str) -> list[str]:
    names = (" ".join(thing.words) for thing in scenes.things(text) if "{" not in thing.line)
    return [name for name in names if len(name.split()) <= LONGEST_ROLE and name[0].isalpha()]


def _things(draft: StateDraft) -> list[str]:
    found = []
    for action, column in draft.actions:
        slots = [slot.thing.name for move in column.members[:1] for slot in move.slots]
        found += [
            *_named(action.do),
            *(name.lower() for name in slots if language.contains(action.do, name)),
        ]
    return found


def _roles(
    draft: StateDraft, objects: dict[str, WorldObject], knowledge: Knowledge
) -> tuple[str, ...]:
    text = " ".join(action.do for action, _ in draft.actions)
    watched = {name.partition(".")[0] for name in _readings(draft, knowledge)}
    return tuple(
        role
        for role in objects
        if role in watched
        or language.contains(text, role)
        or language.contains(text, role.replace("_", " "))
    )
