"""From the gate's verdicts to the procedures that are offered, hinted at or warned of."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from wellworn.model.advice import Decision
from wellworn.model.context import MANUAL_ONLY, TaskContext
from wellworn.model.procedure import Procedure
from wellworn.recall.experience import Experience
from wellworn.recall.gate import Fit, Verdict
from wellworn.recall.options import Options
from wellworn.text.embedding.calibration import DEFAULT
from wellworn.text.sets import jaccard

MAX_HINTS, MAX_CAUTIONS = 3, 2
_STRIKES = 3  # as many bad ratings in a row as make a caution of a method that never helped
_TRUST_WEIGHT = 0.7  # one good rating outweighs the widest gap between two that fit
_RUNS_WEIGHT = 0.01  # times the log of the runs that it was learned from
_SITUATION_WEIGHT = 0.04  # for each of language, framework, domain, tags and project
_SAME_STEPS, _SAME_TEXT = 0.8, 0.6  # overlaps that, together, make near duplicates


@dataclass(slots=True)
class Choice:
    """A candidate procedure, and what is decided about it."""

    procedure: Procedure
    verdict: Verdict
    experience: Experience
    fit: Fit
    why: str
    """Why it is not a clear fit, or was not given a place."""
    merit: float = 0.0
    decision: Decision = "none"

    @property
    def is_sound(self) -> bool:
        return self.procedure.kind == "method" and self.procedure.status == "live"

    def rule_out(self, why: str) -> None:
        self.fit, self.why = "none", why


def ranked(
    verdicts: list[Verdict],
    procedures: Mapping[UUID, Procedure],
    experiences: Mapping[UUID, Experience],
    options: Options,
) -> list[Choice]:
    """The candidates, best first. Ratings reorder only those that fit."""
    choices = [
        Choice(procedures[v.match.id], v, experiences.get(v.match.id, Experience()), v.fit, v.why)
        for v in verdicts
        if v.match.id in procedures
    ]
    leaders = [choice for choice in choices if choice.fit != "none"]
    has_sound_leader = any(each.is_sound and not each.experience.strikes for each in leaders)
    for choice in choices:
        if choice.verdict.fits_but_trails and (not has_sound_leader or _warns_of_it(choice)):
            choice.fit, choice.why = "clear", ""
        _weigh_own_uses(choice)
        _weigh_situation(choice, options.context)
    for choice in choices:
        _weigh_uses_of_others(choice, choices)
    choices.sort(key=lambda choice: -choice.merit)
    fitting = iter(sorted((choice for choice in choices if choice.fit != "none"), key=_sort_key))
    return [choice if choice.fit == "none" else next(fitting) for choice in choices]


def _warns_of_it(choice: Choice) -> bool:
    """Whether it is a caution for the task that is asked, and not one that only shares a step."""
    match = choice.verdict.match
    is_named = match.title > DEFAULT.high or any(
        n.intersection(match.shared) for n in match.names()
    )
    return choice.procedure.kind == "caution" and is_named


def _sort_key(choice: Choice) -> tuple[bool, float]:
    procedure = choice.procedure
    record = _TRUST_WEIGHT * procedure.standing.trust
    record += _RUNS_WEIGHT * math.log1p(procedure.support.runs)
    return procedure.status != "live", -(choice.merit + record)


def _weigh_own_uses(choice: Choice) -> None:
    """Raise or lower its fit by what came of offering it for this same prompt."""
    experience, procedure = choice.experience, choice.procedure
    strikes = experience.strikes
    if experience.helped_last:
        choice.fit, choice.why = "clear", ""
    elif experience.speaks_for_it and choice.fit == "none":
        choice.fit, choice.why = "possible", "only its use for a prompt like this speaks for it"
    elif strikes and procedure.kind == "method":
        # A clear fit that failed may be a bad method, not a bad match. It stays until the ratings
        # have made it a caution, unless it has proved itself on other prompts.
        proved_elsewhere = procedure.standing.successes and not experience.served
        unread = experience.uses[0].verdict == "missed"
        # A refinement stays until it falls back, which takes more outcomes.
        struck_out = strikes >= _STRIKES and not (procedure.name and procedure.version > 1)
        if unread or proved_elsewhere or struck_out or choice.fit != "clear":
            choice.rule_out("it was rated down for this prompt")


def _weigh_uses_of_others(choice: Choice, choices: list[Choice]) -> None:
    """Rule it out if the agent passed it over for another, for this same prompt."""
    if choice.experience.served or choice.fit == "none" or choice.procedure.kind == "caution":
        return
    for other in choices:
        if other.is_sound and other.experience.helped_last:
            use = other.experience.uses[0]
            passed_over = use.verdict == "followed" or choice.fit == "possible"
            if passed_over and choice.procedure.created_at < use.at:
                choice.rule_out("another offer was followed for this prompt")


def _weigh_situation(choice: Choice, context: TaskContext | None) -> None:
    """Set its merit, with a bonus for a matching language, framework, domain or tag."""
    own = choice.procedure.context
    agreements = int(not choice.procedure.is_global)
    if context is not None:
        for theirs, ours in ((context.language, own.language), (context.framework, own.framework)):
            if theirs and ours and theirs.casefold() == ours.casefold():
                agreements += 1
            elif theirs and ours:
                agreements -= 1
                choice.fit = "possible" if choice.fit == "clear" else "none"
                choice.why = f"it is for {ours}, not {theirs}"
        agreements += own.domain == context.domain != TaskContext().domain
        agreements += bool({*map(str.casefold, own.tags)} & {*map(str.casefold, context.tags)})
    choice.merit = choice.verdict.match.score + choice.experience.lift
    choice.merit += _SITUATION_WEIGHT * agreements


def place(choices: list[Choice], options: Options) -> None:
    """Decide each choice. Methods share `limit` places; cautions have places of their own."""
    free = {"method": options.limit, "caution": MAX_CAUTIONS}
    hints = 0
    seen: list[Choice] = []
    _demote_partial_matches(choices)
    fitting = (choice for choice in choices if choice.fit != "none")
    for choice in sorted(fitting, key=lambda choice: choice.fit != "clear"):
        kind, is_hint = choice.procedure.kind, choice.fit == "possible"
        if not free[kind] or (is_hint and kind == "method" and hints >= MAX_HINTS):
            choice.why = "better ones took the places"
        elif why := _why_not_given(choice, seen, options):
            choice.why = why
        else:
            choice.decision = "hint" if is_hint else _offer_or_caution(choice)
            free[kind] -= 1
            hints += is_hint and kind == "method"
        seen.append(choice)


def _demote_partial_matches(choices: list[Choice]) -> None:
    """Make a hint of each method that matches only some of the words that the best matches."""
    clear = [each for each in choices if each.fit == "clear" and each.procedure.kind == "method"]
    for choice in clear[1:]:
        same_goal = choice.procedure.goal == clear[0].procedure.goal
        if not (same_goal or choice.verdict.certain or choice.experience.served):
            shared = set(choice.verdict.match.shared)
            if shared and shared < set(clear[0].verdict.match.shared):
                choice.fit, choice.why = "possible", "a better one accounts for the words it shares"


def place_all(choices: list[Choice], options: Options) -> None:
    """The ranking alone: the best methods and the best cautions, whether they fit or not."""
    taken: Counter[Decision] = Counter()
    for choice in choices:
        decision = _offer_or_caution(choice)
        if taken[decision] < options.limit and not options.is_left_out(choice.procedure):
            choice.decision = decision
            taken[decision] += 1


def _offer_or_caution(choice: Choice) -> Decision:
    return "caution" if choice.procedure.kind == "caution" else "offer"


def _why_not_given(choice: Choice, seen: list[Choice], options: Options) -> str:
    """Why a choice that fits is not given; "" if it is."""
    procedure = choice.procedure
    if procedure.pinned:
        return "it is pinned, and offered anyway"
    if options.is_left_out(procedure):
        return "the caller left it out"
    if MANUAL_ONLY in procedure.context.tags:
        return f"it is tagged {MANUAL_ONLY}"
    unverified = procedure.origin == "learned" and not procedure.support.verified
    if unverified and procedure.kind == "method" and not options.unverified:
        return "unverified methods are switched off"
    if choice.fit == "possible" and not options.hints:
        return "only a possible fit, and hints are switched off"
    if any(_is_duplicate(choice, other) for other in seen):
        return "a near duplicate of a better one"
    return ""


def _is_duplicate(one: Choice, other: Choice) -> bool:
    if one.procedure.kind != other.procedure.kind:
        return False
    steps = [each.procedure.instructions.casefold().split() for each in (one, other)]
    texts = (each.verdict.match.features() for each in (one, other))
    same_steps = not any(steps) or jaccard(*steps) >= _SAME_STEPS
    return same_steps and jaccard(*texts) >= _SAME_TEXT
