"""What one episode shows of each command in it."""

from collections import Counter, defaultdict
from itertools import pairwise, takewhile

from msgspec import Struct, field

from wellworn.learn.checks import job_of
from wellworn.learn.phrases import topic
from wellworn.learn.routines.forms import Form
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.languages import language_of
from wellworn.learn.routines.moves import EDIT, SHORT_RUN, Move, MoveLog
from wellworn.learn.step_errors import Verdict, stated_reason
from wellworn.model.episode import Episode, Outcome

MAX_HEADS = 60
"""Past so many different commands, the rest of an episode is not read."""
MAX_TASK = 14
"""A run with more commands than this is not learned as one method."""
NEAR = 4
"""Commands at most this far apart count as run together."""
_REACH = 12
"""In moves, of which edits and repeats are most."""
KEPT = 4
"""The most forms, labels and requests kept for one command in one episode."""


class Rejected(Struct, frozen=True):
    """A command that was given up for this one."""

    form: Form
    error: str = ""


class TaskStep(Struct, frozen=True, omit_defaults=True):
    """A step of a short task."""

    head: str
    role: Role
    form: Form
    tool: str
    label: str = ""


class CommandUse(Struct, frozen=True, omit_defaults=True):
    """What one episode shows of one command. Stores hold these: a new field needs a default."""

    role: Role
    tool: str
    verdict: Verdict
    forms: tuple[Form, ...]
    outcome: Outcome = "unknown"
    conversation: str = ""
    request: str = ""
    """What was being asked for when the command first ran."""
    cues: tuple[str, ...] = ()
    """The requests that it was run because of, and not merely during."""
    labels: tuple[str, ...] = ()
    near: dict[str, int] = field(default_factory=dict)
    """The commands that ran with it, and how many moves later; negative if they came first."""
    task: tuple[TaskStep, ...] = ()
    """All that the run did, if that was little enough to be one method."""
    edited: tuple[str, ...] = ()
    """The last files changed before it, for the same request."""
    language: str | None = None
    rejected: Rejected | None = None
    superseded: bool = False
    """It never worked, and another command then did its job."""
    correction: str = ""
    error: str = ""
    blamed: bool = False
    """The run failed, and this command is what there is to warn of."""
    reason: str = ""
    rescue: bool = False
    """It ran only to get another command past an error."""
    quoted: bool = True
    """False for a teammate's: what they said is evidence, and is never written into a lesson."""

    @property
    def is_broken(self) -> bool:
        """Whether the command was at fault. A check that finds a fault in the work is not."""
        no_work_to_blame = self.superseded or (self.outcome == "failure" and not self.edited)
        failed = self.verdict == "failed" and (self.role != Role.CHECK or no_work_to_blame)
        return failed or self.verdict == "wrong"

    @property
    def counts(self) -> bool:
        """Whether it speaks for the command. A check or look-up does even if its task failed."""
        in_vain = self.blamed or (self.outcome == "failure" and self.role == Role.ACT)
        return not (self.is_broken or in_vain)

    @property
    def is_verified(self) -> bool:
        return self.verdict == "worked" or (self.verdict == "unknown" and self.outcome == "success")


def uses_in(episode: Episode, run: MoveLog, private: bool) -> dict[str, CommandUse]:
    places: dict[str, list[int]] = defaultdict(list)
    for i, move in enumerate(run.moves):
        if move.head != EDIT and (move.head in places or len(places) < MAX_HEADS):
            places[move.head].append(i)
    for head in _overruled(run, places):
        del places[head]
    reader = _UseReader(episode, run, places, private)
    return {head: reader.use(head) for head in places}


def _overruled(run: MoveLog, places: dict[str, list[int]]) -> set[str]:
    """The commands that the user put a stop to, and that did not run again."""
    commands = [(i, move) for i, move in enumerate(run.moves) if move.head != EDIT]
    return {
        before.head
        for (i, before), (_, after) in pairwise(commands)
        if after.correction and not before.correction and places.get(before.head) == [i]
    }


class _UseReader:
    def __init__(
        self, episode: Episode, run: MoveLog, places: dict[str, list[int]], private: bool
    ) -> None:
        self.episode, self.run, self.places = episode, run, places
        self.moves = {head: [run.moves[i] for i in found] for head, found in places.items()}
        self.turns: dict[int, list[str]] = defaultdict(list)
        for move in run.moves:
            self.turns[move.turn].append(move.head)
        self.reason = "" if private else stated_reason(episode)
        self.culprit = self._culprit()
        self.task = self._task()
        edits = (language_of(move.form[0]) for move in run.moves if move.head == EDIT)
        self.language = next(iter(Counter(filter(None, edits)).most_common(1)), (None,))[0]

    def _place(self, head: str) -> int:
        """The index of the move that counts: a check's last, or else the first success."""
        places = self.places[head]
        if self.moves[head][0].role == Role.CHECK:
            return places[-1]
        return next((i for i in places if self.run.moves[i].verdict == "worked"), places[0])

    def _culprit(self) -> str:
        """The head of the command that the run's failure is blamed on; "" if there is none."""
        heads = [head for head, moves in self.moves.items() if moves[0].role != Role.AID]
        if self.episode.outcome != "failure" or not heads:
            return ""
        last = max(heads, key=lambda head: self.places[head][-1])
        move = self.moves[last][-1]
        if move.verdict == "wrong" or (move.verdict == "failed" and move.role != Role.CHECK):
            return last
        main = max(heads, key=lambda head: (self.moves[head][0].role, self._place(head)))
        acted = self.moves[main][0].role == Role.ACT and move.verdict != "failed"
        return main if self.reason or (acted and len(self.episode.steps) <= SHORT_RUN) else ""

    def _task(self) -> tuple[TaskStep, ...]:
        """The run's steps, if it is short enough to hold nothing but one task."""
        commands = sum(map(len, self.places.values()))
        is_long = self.episode.conversation and len(self.episode.steps) > SHORT_RUN
        if is_long or commands > MAX_TASK or len(self.turns) > 1:
            return ()
        done: dict[int, TaskStep] = {}
        for head, moves in self.moves.items():
            is_act, sound = moves[0].role == Role.ACT, _sound(moves)
            failed = _verdict(moves) in ("failed", "wrong") and head != self.culprit
            for move in () if failed else {m.form: m for m in sound}.values():
                place = self.run.moves.index(move) if is_act else self._place(head)
                done[place] = TaskStep(head, move.role, move.form, move.tool, move.label)
        return tuple(done[place] for place in sorted(done))

    def use(self, head: str) -> CommandUse:
        moves = self.moves[head]
        first, verdict, sound = moves[0], _verdict(moves), _sound(moves)
        return CommandUse(
            role=first.role,
            tool=first.tool,
            verdict=verdict,
            forms=tuple(dict.fromkeys(move.form for move in sound))[:KEPT],
            outcome=self.episode.outcome,
            conversation=self.episode.conversation,
            request=self.run.requests[first.turn].partition(". ")[0],
            cues=self._cues(head),
            labels=tuple(dict.fromkeys(move.label for move in sound if move.label))[:KEPT],
            near=self._near(head),
            task=self.task,
            edited=self._edited(head),
            language=self.language,
            rejected=self._rejected(head) if verdict == "worked" else None,
            superseded=verdict in ("failed", "wrong") and self._superseded(head),
            correction=next((move.correction for move in moves if move.correction), ""),
            error=moves[-1].error if verdict in ("failed", "wrong") else "",
            blamed=head == self.culprit,
            reason=self.reason if head == self.culprit else "",
            rescue=first.role != Role.CHECK and all(map(self._is_rescue, self.places[head])),
        )

    def _is_rescue(self, place: int) -> bool:
        """Whether the move stands between a command that failed and the same one, working."""
        moves = self.run.moves
        failed: set[str] = set()
        for move in moves[max(0, place - NEAR) : place]:
            if move.head == EDIT:
                failed.clear()
            elif move.verdict in ("failed", "wrong"):
                failed.add(move.head)
            else:
                failed.discard(move.head)
        after = takewhile(lambda move: move.head != EDIT, moves[place + 1 : place + 1 + NEAR])
        failed.discard(moves[place].head)
        return any(move.head in failed and move.verdict == "worked" for move in after)

    def _near(self, head: str) -> dict[str, int]:
        """The commands around one call, by distance. Several calls would join unrelated ones."""
        if head in (order := [*dict.fromkeys(done.head for done in self.task)]):
            return {other: i - order.index(head) for i, other in enumerate(order) if other != head}
        return max(map(self._around, self.places[head][:KEPT]), key=len)

    def _around(self, place: int) -> dict[str, int]:
        """The nearest few other commands on either side, for the same request."""
        moves = self.run.moves
        found: dict[str, int] = {}
        for side, others in (
            (1, moves[place + 1 :][:_REACH]),
            (-1, moves[:place][: -_REACH - 1 : -1]),
        ):
            met = (m.head for m in others if m.turn == moves[place].turn and m.verdict != "wrong")
            heads = [h for h in dict.fromkeys(met) if h != moves[place].head and h in self.places]
            for distance, head in enumerate(heads[:NEAR], 1):
                if distance <= abs(found.get(head, NEAR)):
                    found[head] = side * distance
        return found

    def _edited(self, head: str) -> tuple[str, ...]:
        turn = self.moves[head][0].turn
        earlier = self.run.moves[: self._place(head)]
        paths = (move.form[0] for move in earlier if move.head == EDIT and move.turn >= turn)
        return tuple(dict.fromkeys(reversed([*paths])))[:KEPT][::-1]

    def _cues(self, head: str) -> tuple[str, ...]:
        """Requests that name what the command does, or that it answered before anything else."""
        moves = self.moves[head]
        is_check = moves[0].role == Role.CHECK
        said = topic(" ".join([head, *(() if is_check else (m.label for m in moves[:KEPT]))]))
        cues = []
        for turn in dict.fromkeys(move.turn for move in moves):
            request, answer = self.run.requests[turn], [*dict.fromkeys(self.turns[turn])]
            named = topic(request) & said and len(topic(request)) <= 8
            earlier = answer if is_check else answer[: answer.index(head)]
            direct = head in answer[:3] and EDIT not in earlier
            own = moves[0].role == Role.ACT and self.task and self.episode.outcome == "success"
            if request and (named or direct or own):
                cues.append(request)
        return tuple(cues[:KEPT])

    def _rejected(self, head: str) -> Rejected | None:
        """The call just before the first that worked, if it was a wrong try at the same job."""
        place = next(i for i in self.places[head] if self.run.moves[i].verdict == "worked")
        worked = self.run.moves[place]
        for move in reversed(self.run.moves[max(0, place - NEAR) : place]):
            if move.form == worked.form:
                return None
            if move.verdict == "wrong" and _same_job(move.head, head):
                return Rejected(move.form, move.error)
        return None

    def _superseded(self, head: str) -> bool:
        later = self.run.moves[self.places[head][-1] + 1 :]
        return any(
            move.verdict == "worked"
            and _same_job(move.head, head)
            and move.head.split()[0] != head.split()[0]
            for move in later[:NEAR]
        )


def _sound(moves: list[Move]) -> list[Move]:
    """The calls whose form can be copied."""
    worked = [move for move in moves if move.verdict == "worked"]
    return worked or [move for move in moves if move.verdict != "wrong"] or moves


def _verdict(moves: list[Move]) -> Verdict:
    """The verdict on a check's last run, or on whether any other command ever worked."""
    verdicts = [move.verdict for move in moves if move.verdict != "unknown"]
    if "worked" in verdicts and (moves[0].role != Role.CHECK or verdicts[-1] == "wrong"):
        return "worked"
    return verdicts[-1] if verdicts else "unknown"


def _same_job(a: str, b: str) -> bool:
    job = job_of(a)
    return a.split()[-1] == b.split()[-1] or (job is not None and job == job_of(b))
