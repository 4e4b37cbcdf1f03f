"""From episodes to procedures, fixes and rules. No I/O.

1. `excerpts` cuts an episode down to what is stored, with the `differences` of edited scripts.
2. Each of the `learners` records sightings of it under keys, and concludes lessons from the
   `evidence` under those: `fixes` for errors, `routines` for work in a shell, and `methods` for any
   other task. `rules` mines what people said.
3. Later, `following` says whether advice was followed, and `duplicates` which procedures are one.

The learners share `calls`, `checks` and `step_errors` to read a step, `speech` and `phrases` to
read and compare words, and `teammate_privacy` to remove a teammate's own.
"""
