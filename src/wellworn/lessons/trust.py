"""A lesson's trust score, computed from its ratings."""

from collections.abc import Sequence

from wellworn.model.offer import OfferRecord

JUDGED_RATINGS = 30  # older ones weigh next to nothing
_DECAY = 0.8  # what each rating weighs against the next newer one
_INFERRED_WEIGHT = 0.5
_SAVE_WEIGHT, _MAX_SAVES = 0.25, 4  # saving it again is only a claim: one rating at most
_FAILING_WEIGHT = 2.4  # three bad ratings in a row
_FAILING_TRUST = 0.4


def compute_trust(offers: Sequence[OfferRecord], saved_again: int) -> tuple[float, bool]:
    """The trust from 0 to 1, and whether the lesson keeps failing. `offers` are newest first."""
    good = bad = 0.0
    for age, offer in enumerate(offer for offer in offers if offer.counts_for_trust):
        weight = _DECAY**age * (_INFERRED_WEIGHT if offer.stated is None else 1.0)
        good, bad = (good + weight, bad) if offer.helped else (good, bad + weight)
    good += _SAVE_WEIGHT * min(saved_again, _MAX_SAVES)
    trust = (1 + good) / (2 + good + bad)
    return trust, bad >= _FAILING_WEIGHT and trust < _FAILING_TRUST
