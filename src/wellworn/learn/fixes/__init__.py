"""Learn fixes: which change really ends an error, going by the project's own history.

An example: `pytest` fails with "Connection refused", the agent runs `docker compose up -d db`, and
`pytest` passes. Each of the three steps is an *attempt*. The error in this run is a *case*, and the
second step is its *remedy*, with the *feature* "run docker compose up", on which runs vote. A case
whose remedy worked is a *cure*, and one where it did not is a *lapse*. Enough cures make a fix.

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
