"""Learn fixes: find what got past each error of an episode, and say it as a change.

Observing: steps become `attempts`. After a failed tool call, `calls` and `queries` find what
changed. After a failed command, `commands` does: `retries` finds the next go at the job, and
`interval`, `replacements` and `scripts` what was done by then. `sightings` gives that its slots and
its key, through `privacy` for a subject's run. Concluding: `conclusions` makes a key's fix, with
the `edits` and `notes` that the runs agree on. `learner` runs both passes, and `following`
judges an offer.
"""

from wellworn.learn.fixes.following import followed
from wellworn.learn.fixes.learner import FixLearner

__all__ = ["FixLearner", "followed"]
