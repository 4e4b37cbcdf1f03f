"""Warnings: what was refused or corrected on the way, and what set the failed runs apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellworn.learn.evidence import MAX_WARNINGS
from wellworn.learn.methods.observations import MethodObservation, Refusal, changes_something
from wellworn.learn.phrases import listed
from wellworn.text.plain import counted

MANY_RUNS = 5
"""With this many runs, a warning needs two of them."""


def warnings(good: Sequence[MethodObservation], failed: Sequence[MethodObservation]) -> list[str]:
    runs = [*good, *failed]
    needed = 1 if len(runs) < MANY_RUNS else 2
    found = [
        *(f'The user said: "{said}"' for trace in runs for said in trace.corrections),
        *_refusals(good, runs, needed),
        *_differences(good, failed, needed),
        *(f"A run failed: {trace.reason}" for trace in failed if trace.reason),
    ]
    return list(dict.fromkeys(found))[:MAX_WARNINGS]


def quoted(step: str) -> str:
    return f'"{step}"' if " " in step and "=" not in step else f"`{step}`"


def refusal_text(refusal: Refusal) -> str:
    return f"{quoted(refusal.step)} failed" + (f' with "{refusal.error}"' if refusal.error else "")


def quotable(runs: Sequence[MethodObservation]) -> list[Refusal]:
    """The runs' refusals. An error that only one subject met may tell of them, and is left out."""
    met = Counter(error for trace in runs for error in {each.error for each in trace.refusals})
    return [
        replace(each, error="") if trace.private and met[each.error] < 2 else each
        for trace in runs
        for each in trace.refusals
    ]


def _refusals(
    good: Sequence[MethodObservation], runs: Sequence[MethodObservation], needed: int
) -> Iterator[str]:
    steps = set().union(*(trace.names for trace in good))
    alike: dict[tuple[str, str], list[Refusal]] = {}
    for refusal in quotable(runs):
        alike.setdefault((refusal.step, refusal.error), []).append(refusal)
    for (step, error), refusals in sorted(alike.items(), key=lambda item: -len(item[1])):
        recovered = [refusal for refusal in refusals if refusal.recovered]
        changed = Counter(key for refusal in recovered for key in refusal.changed)
        keys = [f"<{key}>" for key, count in changed.items() if count == len(recovered)]
        is_aside = step not in steps and not any(map(changes_something, steps))
        if len(refusals) >= needed and (error or keys or step not in steps) and not is_aside:
            remedy = f"; it worked with another {listed(keys)}" if 0 < len(keys) < 3 else ""
            yield refusal_text(refusals[0]) + remedy


def _differences(
    good: Sequence[MethodObservation], failed: Sequence[MethodObservation], needed: int
) -> Iterator[str]:
    always = [act.name for act in good[0].acts if all(act.name in t.names for t in good)]
    for name in always:
        # A run that stopped short, or was refused the step, did not skip it.
        later = set(always[always.index(name) + 1 :])
        skipped = sum(
            name not in trace.names | {refusal.step for refusal in trace.refusals}
            and bool(later & trace.names)
            for trace in failed
        )
        if needed <= skipped <= 3 * len(good) and 2 * skipped >= len(failed):
            yield f"Do not skip {quoted(name)}: {counted(skipped, 'run')} without it failed"
    ever = set().union(*(trace.names for trace in good))
    extra = Counter(act.name for trace in failed for act in trace.acts if act.name not in ever)
    for name, count in extra.most_common(2):
        telling = good[0].narrated or changes_something(name)
        if telling and count >= needed and 2 * count >= len(failed):
            yield f"{counted(count, 'run')} that also did {quoted(name)} failed"
