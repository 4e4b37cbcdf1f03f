"""Replays past conversations, to show what wellworn would have said and whether it was right.

`history` reads them as learning would. `asking` puts the hooks' questions to a temporary memory
that knows only the conversations that had ended. `failures` finds what the agent did about each
failure, `moves` compares that with a fix, and `judge` counts it all into a `report`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from wellworn.api.memory import Memory, session_of
from wellworn.ingest.intake import Progress
from wellworn.other_names import names_of
from wellworn.project import find_project
from wellworn.replay.asking import Asker
from wellworn.replay.history import HistoryReader, PastConversation, PastTask, conversations
from wellworn.replay.judge import MAX_SECONDS, Judge, Solved
from wellworn.replay.moves import last_name
from wellworn.replay.report import Point, ReplayReport
from wellworn.settings import load_settings

_LIMITS = (
    "Whether your agent would have followed the advice. These conversations ran without it, so "
    "the cost is what the repeats took, not what you would have saved.",
    "Which failures were truly the same mistake. They are matched by their errors and remedies, "
    "so one in other words or cut off by a pipe is missed, and wellworn mostly misses those too.",
    "Whether other remedies would have worked too. A fix counts as wrong if the agent got past the "
    "error in another way, unless it is what had ended that mistake before.",
    "What briefs, routines and rules would have changed. Only their tokens are counted.",
    f"Exact costs. Tokens are estimated, and a step lasts until the next, {MAX_SECONDS // 60} "
    "minutes at most.",
)


@contextmanager
def replaying(project: str | None = None) -> Iterator["Replay"]:
    """A replay under the settings of the working folder. Its store is gone when the block ends."""
    here = find_project()
    name = project or load_settings(here.root).project or here.name
    with (
        TemporaryDirectory(prefix="wellworn-replay-") as folder,
        Memory(Path(folder, "replay.db"), name, download=False, on_notice=lambda _: None) as memory,
    ):
        yield Replay(memory)


class Replay:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._session = memory, session_of(memory)
        self._history: list[PastConversation] = []
        self._report = ReplayReport()

    def read(self, paths: Sequence[str | Path] | None, on_progress: Progress | None = None) -> None:
        """Read the transcripts. None means this project's, without steps in other projects."""
        names = names_of(self._session.checkout)  # a pause under an earlier name still holds
        checkout = self._session.checkout._replace(also=(*names.addresses, names.home))
        tasks: list[PastTask] = []
        read = HistoryReader(replace(self._session, checkout=checkout), tasks).take(
            paths, on_progress
        )
        own = (task for task in tasks if paths or task.project == self._session.project)
        self._history, clean = conversations(own), self._session.clean
        self._report.skipped = [
            replace(each, path=clean(each.path), reason=clean(each.reason)) for each in read.skipped
        ]

    def run(self, on_progress: Progress | None = None) -> ReplayReport:
        """Replay what was read. Each project has its own memory, as with the hooks."""
        report, tokens = self._report, self._report.tokens
        projects: dict[str, _Project] = {}
        for done, conversation in enumerate(self._history):
            if on_progress:
                on_progress(done, len(self._history))
            if conversation.project not in projects:
                # Under another name, so that today's files do not judge the lessons of the past.
                memory = self._memory.scope(project=f"replay {len(projects)}")
                projects[conversation.project] = _Project(memory, report)
            projects[conversation.project].live(conversation)
        if on_progress:
            on_progress(len(self._history), len(self._history))
        tokens.total = tokens.briefs + tokens.prompts + tokens.commands + tokens.failures
        report.mistakes.sort(key=lambda each: (-each.repeats.steps, -each.repeats.seconds))
        folders = Counter(last_name(each.folder) for each in self._history)
        report.name = next((name for name, _ in folders.most_common() if name), "")
        report.limits = [*_LIMITS, *self._further_limits()]
        return report

    def _further_limits(self) -> Iterator[str]:
        steps = (step for each in self._history for task in each.tasks for step in task.steps)
        if any(step.offers for step in steps):
            yield "Which mistakes wellworn prevented: it was on in some of these conversations."
        if any(each.start is None for each in self._history):
            yield "The order of runs without a time. They come last, in the order of their files."
        if self._session.index.problem:
            yield "What prompts would recall with the embedding model, which could not be loaded."


class _Project:
    def __init__(self, memory: Memory, report: ReplayReport) -> None:
        self._memory, self._report, self._judge = memory, report, Judge(report)
        self._running: list[tuple[PastConversation, Solved]] = []

    def live(self, conversation: PastConversation) -> None:
        self._learn_up_to(conversation)
        report, solved = self._report, Solved()
        repeats, helped = report.repeats.count, report.repeats.helped
        asker = Asker(self._memory, report.tokens, session_of(self._memory).settings.stop_commands)
        for moments in asker.live(conversation):
            solved += self._judge.weigh(moments, conversation.folder)
            report.steps += len(moments)
        report.conversations += 1
        new = report.repeats.count - repeats, report.repeats.helped - helped
        report.timeline.append(Point(conversation.start, *new))
        self._running.append((conversation, solved))

    def _learn_up_to(self, conversation: PastConversation) -> None:
        ended = [each for each in self._running if each[0].ended_before(conversation)]
        self._running = [each for each in self._running if not each[0].ended_before(conversation)]
        for _, solved in ended:
            self._judge.remember(solved)
        if episodes := [task.episode for each, _ in ended for task in each.tasks]:
            self._memory.learn(episodes)
