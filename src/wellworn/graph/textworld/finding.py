"""What an action needs first in a world of places: getting there, searching, and picking."""

import math
from collections.abc import Iterable

from wellworn.graph.guide.navigating import Navigator
from wellworn.graph.guide.run import ActionProgress, GuideRun, PendingAction
from wellworn.graph.model import Action, Choice, World, language, scenes, templates
from wellworn.graph.textworld.atlas import Atlas
from wellworn.text.sets import wordset

_BARRED = wordset("closed locked shut blocked")
# A reply that bars the way is short; a description that has a closed box in it is not.
LONGEST_BARRING_REPLY = 12


class Finder(Navigator):
    def __init__(self, world: World, run: GuideRun) -> None:
        self._world = world
        self._run = run
        self._known = run.surroundings
        self.atlas = Atlas(world.travel, run.surroundings)

    def before(self, action: Action, attempt: ActionProgress) -> PendingAction | None:
        if attempt.may_open:
            attempt.may_open = False
            return self._reveal(self.closed_to(action), "What it needs is closed.")
        if attempt.is_prepared:
            return None
        place = attempt.detour or templates.fill(action.place, self._run.value) or ""
        preparation = None if attempt.searched else self._head_for(place)
        if preparation is None and self._missing(action, attempt):
            preparation = self._search(action, attempt) or self._head_for(place)
        if preparation is None:
            attempt.is_prepared = True
            self._pick(action, attempt)
        return preparation

    def settle(self, advice: PendingAction, reply: str, refused: bool) -> None:
        known = self._known
        if advice.purpose == "look":
            if refused or not reply:
                known.scenes.setdefault(known.place, "")
                known.is_fresh = True
            else:
                self.atlas.describe(reply)
        elif advice.purpose == "reveal":
            known.is_fresh = known.is_fresh and refused
            self.atlas.add(reply)
        elif advice.purpose == "move":
            is_stopped = refused or self._is_barred(advice.subject, reply)
            if is_stopped or not self.atlas.arrive(advice.subject, reply):
                self._bar(advice.subject)

    def _is_barred(self, way: str, reply: str) -> bool:
        travel, said = self._world.travel, language.words(reply)
        if travel and travel.direct and scenes.heading(reply) == way:
            return False  # it is the cupboard that one has come to which is closed
        return len(said) <= LONGEST_BARRING_REPLY and not _BARRED.isdisjoint(said)

    def closed_to(self, action: Action) -> list[str]:
        """The closed things here that the action names."""
        text = templates.sketch(action.do, self._run.value)
        return [name for name in self._closed_things() if language.contains(text, name)]

    def last_seen(self, action: Action) -> str:
        """Another place that has a thing which the action names, and this one lacks."""
        values = (self._run.values.get(name) for name in templates.names(action.do))
        for name in (value for value in values if isinstance(value, str)):
            places = [p for p, scene in self._known.scenes.items() if scenes.shows(scene, name)]
            if places and self._known.place not in places:
                return places[-1]
        return ""

    def is_arrival(self, action: Action) -> bool:
        travel, text = (self._world.travel, templates.fill(action.do, self._run.value))
        here = templates.sketch(travel.move, {"way": self._known.place}.get) if travel else None
        return bool(text and here) and language.words(text or "") == language.words(here or "")

    def forget_picks(self, actions: tuple[Action, ...]) -> None:
        for action in actions:
            for choice in action.choose:
                if self._known.picked.pop(choice.name, None):
                    self._run.values.pop(choice.name, None)

    def look(self, reason: str) -> PendingAction | None:
        look = self._world.look
        return PendingAction(purpose="look", text=look, name=look, reason=reason) if look else None

    def _bar(self, way: str) -> None:
        remedies = self._world.travel.unblock if self._world.travel else ()
        times = self.atlas.block(way)
        if times <= len(remedies):
            self._known.unblocking = templates.sketch(remedies[times - 1], {"way": way}.get)

    def _head_for(self, place: str) -> PendingAction | None:
        if not place or self._world.travel is None or self.atlas.is_at(place):
            return None
        reason = f"On the way to {place}."
        if way := self.atlas.way_to(lambda other: scenes.is_place(other, place)):
            return self._move(way, reason)
        if self.atlas.scene is None and (look := self.look(f"Looking for a way to {place}.")):
            return look
        way = self.atlas.way_to(lambda other: other not in self._known.scenes)
        if way is None or not (self._world.look or self._world.travel.describes):
            return None
        return self._move(way, f"Exploring, to find {place}.")

    def _move(self, way: str, reason: str) -> PendingAction:
        if text := self._known.unblocking:
            self._known.unblocking = ""
            return PendingAction(
                purpose="unblock", text=text, name=text, reason="The way is barred."
            )
        name = self._world.travel.move if self._world.travel else ""
        text = templates.sketch(name, {"way": way}.get)
        return PendingAction(
            purpose="move",
            text=text,
            name=name,
            parameters={"way": way},
            subject=way,
            reason=reason,
        )

    def _missing(
        self, action: Action, attempt: ActionProgress, scene: str | None = None
    ) -> list[str]:
        """What the action needs in sight, and the scene does not show."""
        scene = self.atlas.scene or "" if scene is None else scene
        wanted = filter(None, (templates.fill(t, self._run.value) for t in action.find))
        missing = [name for name in wanted if not scenes.shows(scene, name)]
        for choice in self._open_choices(action):
            best = self._candidates(choice, attempt, scene)[:1]
            is_sure = choice.kind or choice.near or action.place
            if not best or not (is_sure or appeal(choice, best[0]) >= 0):
                missing.append(choice.name)
        return missing

    def _search(self, action: Action, attempt: ActionProgress) -> PendingAction | None:
        known, travel = self._known, self._world.travel
        if not (self._world.look or self._world.reveal or (travel and travel.describes)):
            return None
        reason = f"Searching for {' and '.join(self._missing(action, attempt))}."
        if known.place not in attempt.searched:
            if preparation := self._search_here(reason):
                return preparation
            attempt.searched.append(known.place)

        def had_it(place: str) -> bool:
            scene = known.scenes.get(place)
            is_new = place not in attempt.searched
            return is_new and scene is not None and not self._missing(action, attempt, scene)

        way = self.atlas.way_to(had_it) or self.atlas.way_to(lambda p: p not in attempt.searched)
        return self._move(way, reason) if way else None

    def _search_here(self, reason: str) -> PendingAction | None:
        known = self._known
        if self.atlas.scene is None:
            return self.look(reason)
        return self._reveal(self._closed_things(), reason) or (
            None if known.is_fresh else self.look(reason)
        )

    def _reveal(self, names: list[str], reason: str) -> PendingAction | None:
        known, reveal = self._known, self._world.reveal
        if reveal is None or not names:
            return None
        known.opened.append(f"{known.place}>{names[0]}")
        thing = {"thing": names[0]}
        text = templates.sketch(reveal.do, thing.get)
        return PendingAction(
            purpose="reveal", text=text, name=reveal.do, parameters=thing, reason=reason
        )

    def _closed_things(self) -> list[str]:
        reveal, scene = self._world.reveal, self.atlas.scene or ""
        if reveal is None:
            return []
        names = [name for name in reveal.things if _has_all_parts(scene, name)]
        subjects = scenes.subjects(scene).values()
        cued = [thing.name for thing in subjects if reveal.cue in language.words(thing.line)]
        for thing in scenes.things(scene):
            title, colon, _ = thing.line.partition(":")
            if colon and thing.name not in title and reveal.cue in language.words(title):
                cued.append(thing.name)  # the cue heads a list of such things
        names += [
            name
            for name in dict.fromkeys(cued)
            if not any(language.contains(name, n) for n in names)
        ]
        return [name for name in names if f"{self._known.place}>{name}" not in self._known.opened]

    def _open_choices(self, action: Action) -> list[Choice]:
        return [choice for choice in action.choose if choice.name not in self._run.values]

    def _candidates(
        self, choice: Choice, attempt: ActionProgress, scene: str
    ) -> list[scenes.Thing]:
        run = self._run
        taken = {*attempt.rejected, *self._known.links, self._known.place}
        taken.update(str(value).lower() for value in run.values.values())
        free = [thing for thing in scenes.things(scene) if thing.name.lower() not in taken]
        return ranked(choice, free, run.value)

    def _pick(self, action: Action, attempt: ActionProgress) -> None:
        for choice in self._open_choices(action):
            for best in self._candidates(choice, attempt, self.atlas.scene or "")[:1]:
                self._run.values[choice.name] = best.name
                self._known.picked[choice.name] = action.id


def _has_all_parts(scene: str, name: str) -> bool:
    return set(language.content(name)).issubset(language.content(scene))


def appeal(choice: Choice, thing: scenes.Thing) -> float:
    """The thing's score: above 0 if like those picked, below if like those passed over."""
    named = math.fsum(choice.prefer.get(word, 0) for word in set(language.wording(thing.name)))
    about = filter(language.content, language.words(thing.about))
    described = [language.weight_of(word, choice.context) for word in about]
    return named + max([0, *described]) + min([0, *described])


def ranked(
    choice: Choice, things: Iterable[scenes.Thing], lookup: templates.Lookup
) -> list[scenes.Thing]:
    """The things that the choice allows, best first."""
    kind = set(language.words(templates.fill(choice.kind, lookup) or ""))
    near = templates.fill(choice.near, lookup)
    allowed = [
        thing
        for thing in things
        if kind.issubset(thing.words) and (not near or language.contains(thing.line, near))
    ]
    return sorted(allowed, key=lambda thing: -appeal(choice, thing))
