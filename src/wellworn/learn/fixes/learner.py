"""The learner of fixes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from wellworn.learn.evidence import Evidence, Lessons, as_detail
from wellworn.learn.fixes.attempts import attempt
from wellworn.learn.fixes.cases import Case, cases
from wellworn.learn.fixes.conclusions import fix_of, grouped
from wellworn.learn.fixes.findings import FixEvidence, findings
from wellworn.learn.fixes.history import CONTROL_EPISODES, History, Successes, successes
from wellworn.learn.fixes.identity import ids, is_same_lesson
from wellworn.lessons.fixes.triggers import ANY_COMMAND, ANY_ERROR, key_of
from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.ids import derived_id
from wellworn.model.sighting import Sighting

EPISODES = 80
"""How many of the latest episodes with an error its fixes are learned from."""
MAX_CASES = 6
"""Of one error in one episode."""
MAX_KEYS = 50
"""The most unchanged keys that are concluded again with those that changed."""


@dataclass(frozen=True, slots=True)
class Cases:
    """A sighting's detail."""

    key: str
    cases: tuple[Case, ...]


class FixLearner:
    prefix = "error:"
    _successes = f"{prefix}none"

    def observe(
        self, episode: Episode, private: bool, quoted: bool = True
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        attempts = [attempt(i, step) for i, step in enumerate(episode.steps)]
        by_key: dict[str, list[Case]] = {}
        for key, case in cases(episode, attempts, private):
            if not quoted:  # the agent's reasons often retell the request
                case = replace(case, remedies=tuple(replace(r, notes=()) for r in case.remedies))
            by_key.setdefault(key, []).append(case)
        for key, found in by_key.items():
            kept = sorted(found, key=lambda case: not case.remedies)[:MAX_CASES]
            yield self._stored(key), as_detail(Cases(key, tuple(kept)))
        if not private and (worked := successes(attempts)):
            yield self._successes, as_detail(worked)

    def conclude(self, keys: Collection[str], evidence: Evidence) -> dict[str, Lessons]:
        history = History(partial(evidence.sightings, self._successes, Successes, CONTROL_EPISODES))
        waiting, lessons = set(keys) - {self._successes}, {}
        if self._successes in keys:
            waiting |= self._contradicted(evidence, history)
            lessons[self._successes] = Lessons(summary=history.checksums)
        found = self._findings(waiting, evidence, history)
        lessons |= {key: Lessons() for key in found}
        groups = grouped(each for of_key in found.values() for each in of_key)
        stored = evidence.fixes({ANY_ERROR, *(each.key for group in groups for each in group)})
        for group in groups:
            fix_id, *aliases = ids(group)
            if fix := fix_of(fix_id, group, history):
                earlier = [each.id for each in stored if is_same_lesson(each, fix)]
                for key in {self._stored(finding.key) for finding in group}:
                    lessons[key].fixes.append(fix)
                    lessons[key].aliases[fix.id] = (*aliases, *earlier)
        return lessons

    def _contradicted(self, evidence: Evidence, history: History) -> set[str]:
        """The keys of the fixes that new successes speak against."""
        weighed = evidence.summaries([self._successes], set[int]).get(self._successes, set())
        new = history.since(weighed)
        fixes = evidence.fixes([ANY_COMMAND, *new.printed_keys()])
        contradicted = (fix for fix in fixes if _is_contradicted(fix, new))
        return {self._stored(key_of(trigger)) for fix in contradicted for trigger in fix.triggers}

    def _findings(
        self, changed: set[str], evidence: Evidence, history: History
    ) -> dict[str, list[FixEvidence]]:
        """The evidence under these keys, and under the other lines that their failures printed."""
        found: dict[str, list[FixEvidence]] = {}
        waiting = set(changed)
        while waiting and len(found) < len(changed) + MAX_KEYS:
            key = min(waiting, key=lambda each: (each not in changed, each))
            seen = evidence.sightings(key, Cases, EPISODES)
            flat = [Sighting(s.episode, s.at, case) for s in seen for case in s.detail.cases]
            found[key] = [*findings(seen[0].detail.key, flat, history)] if seen else []
            cured = [cure.seen for finding in found[key] for cure in finding.cures]
            linked = flat if key in changed else cured
            others = {k for each in linked if each.detail.remedies for k in each.detail.keys}
            waiting |= {*map(self._stored, others)}
            waiting -= found.keys()
        return found

    def _stored(self, key: str) -> str:
        """The key without its words, which must go when their episode is erased."""
        return self.prefix + derived_id(key).hex


def _is_contradicted(fix: Fix, new: History) -> bool:
    """Whether a command with one of its signs has worked, or one that worked printed its error."""
    return any(any(new.worked(sign)) for sign in fix.signs) or new.printed(fix.error) > 0
