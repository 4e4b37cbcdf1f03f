"""Worlds that are driven by text commands, in which finding the way is no part of the task.

For the compiler, `habits` learns a world's refusals and questions, and calls `travel` for how it
is looked at and walked, then `searching` for how things are looked into.

For the guide, `navigator` is the `Navigator`. It reads `replies`, and `finding` walks and searches
by the map that `atlas` draws.
"""
