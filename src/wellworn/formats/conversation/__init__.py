"""From a conversation's events, in any format, to one episode a task.

Readers yield `events`. `tracking` resolves rewinds and repeats. `segmenting` finds where tasks
begin, by the `intent` of each prompt, and builds each `task`. `outcome` judges how it ended.
"""
