"""Procedures from work in a shell: the few commands that recur, and short tasks seen once.

Observing: an episode becomes `moves`, each a command with one of the `heads` as its key and one of
the `forms` as its text, and `uses` sums up each head. Concluding: a head's uses make one of the
`habits`, with the form that `agreement` finds, the words of `naming` and the verdict of `novelty`.
`grouping` gathers the habits into routines, and `writing` words them. `single_runs` has the lessons
that rest on one run. `learner` runs both passes.
"""
