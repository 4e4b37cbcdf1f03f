"""Learn fixes: find what got past each error of an episode, and say it as a change."""

from wellworn.learn.fixes.following import followed
from wellworn.learn.fixes.learner import FixLearner

__all__ = ["FixLearner", "followed"]
