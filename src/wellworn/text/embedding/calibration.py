"""Putting any model's cosines on the scale of the default one, for which recall's bars are set."""

from typing import NamedTuple

from wellworn.text.embedding.vectors import Vectors

# No request has to do with any of the procedures, so their cosines show what chance looks like.
REQUESTS = (
    "why is this invoice overdue",
    "how long does rye bread need in the oven?",
    "I need somewhere to sleep near the station",
    "thanks, and now tell me a joke",
    "can you put tulips in before winter",
    "what does this letter say",
    "who won the match last night",
    "ok, explain that again more slowly",
)
PROCEDURES = (
    "Restart the mail server\nStop the service, clear its queue and start it again",
    "Mend a compiler error\nRead the first message, correct that line and run `make`",
    "Resize a disk\nUnmount it, grow the partition and check the file system",
    "Change a bicycle's tyre\nLift it off the rim, fit the new one and pump it up",
    "Rename a table's column\nAdd the new one, copy the values and drop the old one",
    "Calibrate the printer\nPrint the test sheet, measure it and enter the offsets",
)


class Chance(NamedTuple):
    """The range of a model's cosines for unrelated texts: two deviations about their mean."""

    low: float
    high: float

    @classmethod
    def of(cls, requests: Vectors, procedures: Vectors) -> "Chance":
        cosines = requests @ procedures.T
        mean, spread = float(cosines.mean()), max(2 * float(cosines.std()), _LEAST_SPREAD)
        high = min(mean + spread, 1 - _LEAST_SPREAD)
        return cls(high - 2 * spread, high)

    def rescaled(self, cosine: float) -> float:
        """What the default model would give: chance maps to its chance, and 1 stays 1."""
        if cosine > self.high:
            return 1 - (1 - cosine) * (1 - DEFAULT.high) / (1 - self.high)
        return DEFAULT.high - (self.high - cosine) * (DEFAULT.high - DEFAULT.low) / (
            self.high - self.low
        )


_LEAST_SPREAD = 0.02
DEFAULT = Chance(-0.10, 0.18)
