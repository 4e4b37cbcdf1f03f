"""From a request to advice. `selection` runs these steps, but for the last.

1. `request` makes the text to search for, and `spelling` corrects its typing mistakes.
2. `searching` opens the index. `signals` scores the candidates, and `gate` decides which fit.
3. `choice` makes each fitting procedure an offer, a hint or a caution, by the `experience` of
   similar prompts, the `precedent` of similar runs and a routine's `track_record`.
4. `record_search` finds facts, episodes and tasks: `relevance` ranks and gates them, and `records`
   picks among them. `fix_offers` finds the fixes for an error.
5. `composing` writes the text, with `wording` for each item and `layout` for the budget.

`brief` is the advice that comes before any request.
"""
