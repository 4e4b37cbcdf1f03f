"""The learner of whole procedures. Each run is sighted under the kind of task that it was."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from wellworn.learn.calls import is_shell_work
from wellworn.learn.evidence import Evidence, Lessons, as_detail
from wellworn.learn.methods.graphs import with_graph
from wellworn.learn.methods.identity import ids_of
from wellworn.learn.methods.kinds import PREFIX, home_key, narrower_keys, variants
from wellworn.learn.methods.observations import MethodObservation
from wellworn.learn.methods.reading import read_trace
from wellworn.learn.methods.writing import write_caution, write_method
from wellworn.learn.phrases import alike
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.moves import read_run
from wellworn.model.episode import Episode
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure
from wellworn.model.sighting import Sighting

WINDOW = 80
"""How many of a task's latest runs are read, so that the cost does not grow with the store."""
MAX_PLAIN_STEPS = 6


class MethodLearner:
    prefix = PREFIX

    def observe(
        self, episode: Episode, private: bool, quoted: bool = True
    ) -> Iterable[tuple[str, dict[str, Any]]]:
        if is_shell_work(episode) and not _is_plain_shell_task(episode):
            return []
        trace = read_trace(episode, private, quoted)
        if not (trace.acts or trace.refusals or (trace.reason and trace.request)):
            return []
        home = home_key(episode, trace)
        detail = as_detail(replace(trace, home=home))
        return [(key, detail) for key in (home, *narrower_keys(home))]

    def conclude(self, keys: Collection[str], evidence: Evidence) -> dict[str, Lessons]:
        read = cache(partial(evidence.sightings, kind=MethodObservation, limit=WINDOW))
        affected = {*keys, *(run.detail.home for key in keys for run in read(key))}
        lessons = {}
        for key in sorted(affected):
            narrower = [r for k in narrower_keys(key) for r in read(k) if r.detail.home == k]
            lessons[key] = Lessons(_procedures(key, read(key), narrower, evidence))
        return lessons


def _is_plain_shell_task(episode: Episode) -> bool:
    """Whether it is a short success with only commands such as copying and counting."""
    if episode.outcome != "success" or len(episode.steps) > MAX_PLAIN_STEPS or episode.conversation:
        return False
    one_liners = all(step.command and "\n" not in step.command for step in episode.steps)
    return one_liners and all(move.role == Role.AID for move in read_run(episode, False).moves)


def _procedures(
    key: str,
    seen: Sequence[Sighting[MethodObservation]],
    narrower: Sequence[Sighting[MethodObservation]],
    evidence: Evidence,
) -> list[Procedure]:
    own = [run for run in seen if run.detail.home == key]
    good = [run for run in own if run.detail.outcome != "failure" and run.detail.acts]
    failed = [run for run in own if run.detail.outcome == "failure"]
    others = [run.detail for run in (*seen, *narrower) if run.detail.home != key]
    methods, found = [], variants(good)
    for way, method_id in zip(found, ids_of(key, found, evidence), strict=True):
        first = way.runs[0].detail
        if len(way.runs) > 1 or first.outcome == "success" or first.corrections:
            strayed = (t for t in others if t.outcome == "failure" and _asked_like(t, way.runs))
            contrast = [*(run.detail for run in failed), *strayed]
            contrast = [trace for trace in contrast if way.entry in ("", trace.entry)]
            method = write_method(method_id, way, contrast)
            methods.append(with_graph(method, way, evidence))
    # A failure that a wider method explains is a warning there.
    if methods or any(t.outcome == "success" and _asked_like(t, failed) for t in others):
        return methods
    caution = write_caution(derived_id("caution", key), failed)
    return [caution] if caution else []


def _asked_like(trace: MethodObservation, runs: Sequence[Sighting[MethodObservation]]) -> bool:
    return trace.is_title and any(alike(trace.request, run.detail.request) for run in runs)
