"""Learning through a server. A cursor moves only once all that lies before it has arrived."""

from collections.abc import Iterable
from pathlib import Path

from wellworn.api.remote.link import Link
from wellworn.formats.episodes import Problem, find_files, read_file
from wellworn.model.codec import to_json
from wellworn.model.episode import Episode
from wellworn.model.report import LearnReport, Skipped
from wellworn.remote.wire import MAX_BODY_BYTES, MAX_EPISODES, EpisodeBatch

_BATCH_BYTES = 1_000_000
_MAX_EPISODE_BYTES = MAX_BODY_BYTES - 1_000
_COUNTS = ("episodes", "steps", "already_known", "procedures", "cautions", "fixes")
_MOST_SKIPPED_LISTED = 1_000


class Delivery:
    def __init__(self, link: Link) -> None:
        self._link, self._outbox = link, link.outbox
        self._report = LearnReport()
        self._episodes: list[Episode] = []
        self._cursors: dict[Path, str] = {}
        self._bytes = 0

    def files_in(self, paths: Iterable[Path]) -> list[Path]:
        return find_files(list(paths), self._skip)

    def read(self, path: Path) -> None:
        reading = read_file(path, self._skip, resume=self._outbox.cursor(path))
        for episode in reading:
            self._add(episode, str(path))
        if reading.format:
            self._report.files[reading.format] = self._report.files.get(reading.format, 0) + 1
        if reading.cursor:
            self._cursors[path] = reading.cursor

    def _add(self, episode: Episode, source: str) -> None:
        episode = self._link.admitted(episode)
        if (size := len(to_json(episode).encode())) > _MAX_EPISODE_BYTES:
            reason = f"a run is left out: a server takes {MAX_BODY_BYTES:,} bytes at most"
            self._report.skipped.append(Skipped(source, None, reason, damaged=True))
            return
        if self._bytes + size > _BATCH_BYTES or len(self._episodes) == MAX_EPISODES:
            self._send()
        self._episodes.append(episode)
        self._bytes += size

    def finish(self) -> LearnReport:
        self._send()
        return self._report

    def _skip(self, problem: Problem) -> None:
        if len(self._report.skipped) < _MOST_SKIPPED_LISTED:
            skipped = Skipped(str(problem.path), problem.line, problem.message, problem.damaged)
            self._report.skipped.append(skipped)

    def _send(self) -> None:
        if self._episodes:
            batch = EpisodeBatch(self._episodes)
            done = self._link.client().call("POST", "/v1/episodes", LearnReport, batch)
            for count in _COUNTS:
                setattr(self._report, count, getattr(self._report, count) + getattr(done, count))
        for path, cursor in self._cursors.items():
            self._outbox.advance(path, cursor)
        self._episodes, self._cursors, self._bytes = [], {}, 0
