"""The reading that needs no language model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from wellworn.graph.compile.reading import asides, failures
from wellworn.graph.compile.reading.matching import match_runs
from wellworn.graph.compile.reading.protocol import Reading, StepReading
from wellworn.graph.compile.reading.steps import ReadStep, tell
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.tally import FEW_RUNS, USUAL, once_each
from wellworn.model.episode import Episode

# Enough steps to tell the language by.
SAMPLE = 100
MAX_OTHERS = 20


def default_reading(episodes: Sequence[Episode], meaning: Meaning) -> Reading:
    usable = [(run, e) for run, e in enumerate(episodes, 1) if e.outcome != "failure" and e.steps]
    runs = tell(usable)
    forms = once_each([told.form for told in run] for run in runs)
    # Among many runs, what they agree on is better evidence than their words.
    agreed = USUAL * len(runs) if len(runs) > FEW_RUNS else max(len(runs), 2)
    narrated = [told.text for run in runs for told in run if not told.step.input]
    meaning = meaning.of(narrated[:SAMPLE])
    for run, (_, episode) in zip(runs, usable, strict=True):
        uses = Counter(told.form for told in run)
        for told in run:
            told.is_usual = forms[told.form] == len(runs) > 1 and uses[told.form] == 1
        doubted = [told for told in run if forms[told.form] < agreed]
        asides.weigh_asides(run, doubted, episode.goal, meaning)
        failures.mark_retries(_work(run), meaning)
    is_verbatim = match_runs(runs, meaning)
    # Without the model, one narrator's step may well go unrecognized in another's words.
    is_aligned = len(runs) > 1 and (is_verbatim or meaning.model is not None)
    tellings = _tellings(runs)
    for run in runs if is_aligned else ():
        failures.mark_retries(_work(run), meaning, _others(run, tellings))
    tellings = _tellings(runs)  # a second try has taken the name of the first
    for run in runs:
        others = _others(run, tellings)
        for told in run:
            count = 1 + len({other.run for other in others.get(told.name, ())})
            is_lacking = count < min(len(runs), MAX_OTHERS) and not told.remedy
            if is_lacking and is_verbatim:
                told.incidental = told.aside > asides.POSSIBLE
            elif is_lacking and count == 1 and len(runs) > 2:
                told.incidental = told.aside > asides.EVEN
            elif (is_lacking and count == 1) or len(run) >= asides.LONG_ACCOUNT:
                told.incidental = told.aside > asides.LIKELY
            else:
                least = asides.CERTAIN if told.step.observation else asides.SURE
                told.incidental = told.aside > least
        for failed, between, again in zip(run, run[1:], run[2:], strict=False):
            if failed.failed and not again.failed and again.name == failed.name:
                # Nothing else can have made the second try work.
                between.incidental &= between.aside > asides.CERTAIN
        work = [told for told in run if not told.incidental]
        failures.mark_other_ways(work, meaning, others, is_aligned=is_aligned)
    return {(told.run, told.number): _reading(told) for run in runs for told in run}


def _tellings(runs: list[list[ReadStep]]) -> dict[str, list[ReadStep]]:
    found: dict[str, list[ReadStep]] = defaultdict(list)
    for told in (told for run in runs for told in run):
        found[told.name].append(told)
    return found


def _others(run: list[ReadStep], tellings: dict[str, list[ReadStep]]) -> failures.Others:
    found = {
        told.name: [other for other in tellings[told.name][:MAX_OTHERS] if other.run != told.run]
        for told in run
    }
    return {name: others for name, others in found.items() if others}


def _work(run: list[ReadStep]) -> list[ReadStep]:
    return [told for told in run if told.aside <= asides.SURE]


def _reading(told: ReadStep) -> StepReading:
    return StepReading(
        run=told.run,
        step=told.number,
        name=told.name,
        incidental=told.incidental,
        failed=told.failed,
        remedy=told.remedy,
    )
