"""What is done to one stored lesson or fact, inside its caller's transaction.

`actions` retires, revives, releases and forgets a lesson, and `ratings` records what came of its
offers. `staleness` checks it against the project's files, and `sharing` gives a subject's lesson to
the project. `facts` sets a fact's value, and `task_outcomes` follows a closed task's later outcome.
"""
