"""The guide's navigator in a world of text commands."""

from collections.abc import Callable

from wellworn.graph.guide.run import ActionProgress, GuideRun, PendingAction
from wellworn.graph.model import Action, Graph, World, language, patterns, scenes, templates
from wellworn.graph.textworld import replies
from wellworn.graph.textworld.finding import Finder

MAX_REJECTED_PICKS = 6
# A world that keeps asking is not going to accept the action.
MAX_ANSWERS = 3


class TextNavigator(Finder):
    """A `Finder` that also answers questions, gets round refusals and notes what replies show."""

    def __init__(self, graph: Graph, run: GuideRun) -> None:
        super().__init__(graph.world or World(), run)
        self._graph = graph

    def begin(self, description: str) -> None:
        self.atlas.begin(description)

    def answer(self, advice: PendingAction, reply: str) -> str | None:
        if advice.answers >= MAX_ANSWERS:
            return None
        for question in self._world.questions:
            if language.contains(reply, question.asks):
                return templates.fill(question.answer, self._run.value)
        options = replies.menu(reply) if self._world.menus else {}
        asked = set(language.words(advice.text))
        return max(
            options, key=lambda n: len(asked.intersection(language.words(options[n]))), default=None
        )

    def is_refused(self, advice: PendingAction, reply: str) -> bool:
        return replies.refusal(reply, advice.text, self._world.refusals) is not None

    def get_round(
        self, action: Action, attempt: ActionProgress, reword: Callable[[], object]
    ) -> bool:
        return bool(
            self._open_first(action, attempt)
            or reword()
            or self._pick_again(action, attempt)
            or self._try_elsewhere(action, attempt)
        )

    def see(self, action: Action, advice: PendingAction, reply: str) -> None:
        """Keeps what the reply shows of the place. Later rounds of a loop add nothing to it."""
        if self._graph.world is None:
            return
        if advice.text == self._world.look:
            self.atlas.describe(reply)
        elif action.id not in self._run.visit.first_replies and len(scenes.things(reply)) > 2:
            # What a note or a recipe lists is not thereby in sight.
            is_told = any(patterns.read(capture, reply) for capture in self._graph.capture)
            self.atlas.add("" if is_told else reply)

    def recognize(self, text: str) -> PendingAction | None:
        said, travel = language.words(text), self._world.travel
        if said and said == language.words(self._world.look):
            return PendingAction(purpose="look", text=text)
        if travel:
            way = patterns.bind(travel.move, text).get("way", "").lower()
            is_known = way in travel.ways or way in self._known.links.get(self._known.place, {})
            if is_known and said == language.words(templates.sketch(travel.move, {"way": way}.get)):
                return PendingAction(purpose="move", text=text, subject=way)
        return None

    def _open_first(self, action: Action, attempt: ActionProgress) -> bool:
        attempt.may_open = bool(self.closed_to(action))
        if attempt.may_open:
            attempt.refused.pop()
        return attempt.may_open

    def _try_elsewhere(self, action: Action, attempt: ActionProgress) -> bool:
        place = "" if attempt.detour else self.last_seen(action)
        if place:
            self._run.visit.attempts[action.id] = ActionProgress(detour=place)
        return bool(place)

    def _pick_again(self, action: Action, attempt: ActionProgress) -> bool:
        own = [name for name, node in self._known.picked.items() if node == action.id]
        if not own or len(attempt.rejected) >= MAX_REJECTED_PICKS:
            return False
        for name in own:
            attempt.rejected.append(str(self._run.values.pop(name)).lower())
            del self._known.picked[name]
        attempt.is_prepared, attempt.wording = False, 0
        return True
