"""How a run goes on from one step to the next.

Before the runs are aligned, `setbacks` cuts out failures with their remedies and `loops` folds
repetition. Afterwards `sequence` orders the columns, `branches` plans the forks, and `stages`
gathers the plan, with `endings` for what ends a loop. `separating` finds their conditions.
"""
