"""From transcripts to stored episodes, and from those to stored lessons.

1. `intake` reads files, through a `transcript_filter` that drops what is not the project's.
2. `admission` redacts and trims each episode.
3. `updating` has the learners observe it and conclude. Meanwhile `feedback` infers ratings, and
   `protests` and `rule_mining` follow what people said.
4. `saving` stores the lessons, and withdraws those that have lost their evidence.
"""
