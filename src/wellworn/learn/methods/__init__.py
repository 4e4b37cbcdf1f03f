"""Whole procedures, from runs of tool calls and from demonstrations told in words.

Observing: `reading` makes one of the `observations` from an episode, with what `requests` finds was
asked, and `kinds` gives its key. Concluding: `kinds` splits a key's runs into variants, `identity`
gives each its id, `alignment` its steps, `contrast` its warnings, `writing` its words and `graphs`
its graph. `learner` runs both.
"""
