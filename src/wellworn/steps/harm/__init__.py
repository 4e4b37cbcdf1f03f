"""Whether a step can do harm: destroy what cannot be made again, or switch a safeguard off.

Each function returns a reason for a person to read, or "" when it sees no harm. Only text is read.

`lines` follows a command line into its wrappers. `files` and `git` judge the few
`programs` whose arguments are known. `verbs` and `safeguards` judge any other program by the
`words` in its names. `targets` says which paths can be made again. `code`, `texts` and `calls`
judge source and queries, added lines and advice, and calls of other tools. `downloads` sees a
fetched script being run.
"""

from wellworn.steps.harm.calls import harm_of_call
from wellworn.steps.harm.lines import harm_of_command
from wellworn.steps.harm.texts import harm_of_text

__all__ = ["harm_of_call", "harm_of_command", "harm_of_text"]
