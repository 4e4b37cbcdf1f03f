"""Procedures from work in a shell: the few commands that recur, and tasks that were seen once."""
