"""Every learner. Another way to learn procedures or fixes is one more entry here."""

from wellworn.learn.evidence import Learner
from wellworn.learn.fixes import FixLearner
from wellworn.learn.methods.learner import MethodLearner
from wellworn.learn.routines.learner import RoutineLearner

LEARNERS: tuple[Learner, ...] = (FixLearner(), RoutineLearner(), MethodLearner())
