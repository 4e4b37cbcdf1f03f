"""Learn fixes: find what got past each error of an episode, and say it as a change."""
