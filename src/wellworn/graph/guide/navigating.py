"""What the guide leaves to a world of places: finding the way, and dealing with its refusals."""

from collections.abc import Callable

from wellworn.graph.guide.run import ActionProgress, PendingAction
from wellworn.graph.model import Action


class Navigator:
    """Does nothing, for a world in which all is at hand. `textworld` overrides it."""

    def begin(self, description: str) -> None:
        """Takes in the first observation."""

    def before(self, action: Action, attempt: ActionProgress) -> PendingAction | None:
        """The next thing to do so that the action becomes possible, or None once it is."""
        return None

    def is_arrival(self, action: Action) -> bool:
        """Whether the action is only to come to the place where the run is."""
        return False

    def forget_picks(self, actions: tuple[Action, ...]) -> None:
        """Lets these actions pick their things anew, for the next item of a list."""

    def answer(self, advice: PendingAction, reply: str) -> str | None:
        """What to say, if the reply asks something back."""
        return None

    def is_refused(self, advice: PendingAction, reply: str) -> bool:
        return False

    def get_round(
        self, action: Action, attempt: ActionProgress, reword: Callable[[], object]
    ) -> bool:
        """Arranges another try of a refused action. `reword` says whether it has other words."""
        return False

    def see(self, action: Action, advice: PendingAction, reply: str) -> None:
        """Takes in the reply to an action."""

    def settle(self, advice: PendingAction, reply: str, refused: bool) -> None:
        """Takes in the reply to what `before` advised."""

    def recognize(self, text: str) -> PendingAction | None:
        """A look or a move that the executor made by itself."""
        return None
