"""Files in and out.

`episodes` is the way in: `reading` takes a file's `records`, and finds their format in `registry`.
A reader of `clients` or `messages` makes events, which `conversation` cuts into episodes; `traces`
and `timeline` read spans and tables. `discovery` finds the clients' transcripts. `archive`, `graph`
and `skills` both read and write.
"""
