"""Learning through a server. A cursor moves only once all that lies before it has arrived."""

from pathlib import Path

from wellworn.errors import InputError
from wellworn.formats.episode_lines import episode_from
from wellworn.ingest.intake import COUNTS, Intake
from wellworn.model.codec import to_data, to_json
from wellworn.model.episode import Episode
from wellworn.model.ids import short_id
from wellworn.model.report import LearnReport, Skipped
from wellworn.project import Project
from wellworn.team.client.link import Link
from wellworn.team.wire.lessons import MAX_BODY_BYTES, MAX_EPISODES, EpisodeBatch

_BATCH_BYTES = 1_000_000
_MAX_EPISODE_BYTES = MAX_BODY_BYTES - 1_000


class Delivery(Intake):
    def __init__(self, link: Link, *, by_folder: bool = False) -> None:
        super().__init__(link.checkout, link.scope.project, by_folder=by_folder)
        self._link, self._bytes = link, 0

    def _cursor(self, path: Path) -> str | None:
        return self._link.outbox.cursor(path)

    def _for(self, checkout: Project, project: str) -> Intake:
        link = Link.of(self._link.address, self._named, checkout.root)
        return Delivery(link.for_subject(self._link.scope.subject))

    def _add(self, episode: Episode) -> None:
        episode = self._link.admitted(episode)
        try:
            size = _checked_size(episode)
        except InputError as error:  # or the server would refuse its batch, each time
            run = f"the run {episode.id or short_id(episode.uuid)}"
            self._report.skipped.append(Skipped(run, None, str(error), damaged=True))
            return
        if self._bytes + size > _BATCH_BYTES or len(self._episodes) == MAX_EPISODES:
            self._send()
        self._episodes.append(episode)
        self._bytes += size

    def _finish(self) -> LearnReport:
        self._send()
        return self._report

    def _send(self) -> None:
        if self._episodes:
            batch = EpisodeBatch(self._episodes)
            done = self._link.client().call("POST", "/v1/episodes", LearnReport, batch)
            for count in COUNTS:
                setattr(self._report, count, getattr(self._report, count) + getattr(done, count))
        for path, cursor in self._cursors.items():
            self._link.outbox.advance(path, cursor)
        self._episodes, self._cursors, self._bytes = [], {}, 0


def _checked_size(episode: Episode) -> int:
    if (size := len(to_json(episode).encode())) > _MAX_EPISODE_BYTES:
        raise InputError(f"a server takes {MAX_BODY_BYTES:,} bytes at most")
    episode_from(to_data(episode))
    return size
