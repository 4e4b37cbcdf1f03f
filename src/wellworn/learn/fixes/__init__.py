"""Learn fixes: which change really ends an error, going by the project's own history.

Observing an episode: its steps become `attempts`, and each error a case (`cases`) with the remedies
that were tried. `calls` and `queries` find those of a tool. For a command, `commands` finds the
retry, and `remedies` what changed in that `interval`, with `preparations`, `retries`, `scripts` and
`attribution`; `causes` and `syntax` know the causes that show under any command. `notes` keeps what
the agent said, and `privacy` takes a subject's values out.

Concluding an error's cases: runs vote (`findings`), against the control group of the project's
successes (`history`). `scopes` says which failures a remedy may be for, `signs` which commands give
them away, and `conclusions` writes the fix, with the `edits` that runs agree on, under the ids of
`identity`. `learner` runs both passes, and `following` judges an offer.
"""

from wellworn.learn.fixes.following import followed
from wellworn.learn.fixes.learner import FixLearner

__all__ = ["FixLearner", "followed"]
