"""The exported `Guide`."""

from wellworn.api.meaning import local_meaning
from wellworn.graph.guide import BaseGuide
from wellworn.graph.guide.navigating import Navigator
from wellworn.graph.guide.run import GuideRun
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.textworld.navigator import TextNavigator


class Guide(BaseGuide):
    """Leads one run of a graph, of a procedure, or of a list of steps.

    `goal` is the task in the user's words: the graph's parameters are read from it, unless
    `parameters` gives them. `clock` returns seconds, and only its differences matter. Reports in
    words are read with the embedding model, which is loaded when one first needs it.
    """

    def _meaning(self) -> Meaning:
        return local_meaning(download=False)

    def _navigator(self, run: GuideRun) -> Navigator:
        return TextNavigator(self.graph, run)
