"""From candidates to ranking, gate and advice text."""
