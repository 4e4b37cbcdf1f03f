"""The learners of procedures and fixes. For another kind, follow `ingest/rule_mining.py`."""

from wellworn.learn.evidence import Learner
from wellworn.learn.fixes import FixLearner
from wellworn.learn.methods.learner import MethodLearner
from wellworn.learn.routines.learner import RoutineLearner

LEARNERS: tuple[Learner, ...] = (FixLearner(), RoutineLearner(), MethodLearner())
