"""What every operation on a server works with: its address, and this machine's settings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from wellworn.errors import AccessError
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.scope import Scope
from wellworn.model.token import Token
from wellworn.other_names import names_of
from wellworn.project import Project, find_project
from wellworn.redaction import Redactor
from wellworn.settings import Settings, load_settings
from wellworn.steps.exclusions import without_excluded
from wellworn.store import sign_cache
from wellworn.team.client.credentials import checked_address
from wellworn.team.client.http import HttpClient
from wellworn.team.client.outbox import Outbox
from wellworn.team.wire.lessons import Saved
from wellworn.text.identifying import anonymous, own_home

if TYPE_CHECKING:
    from wellworn.model.episode import Episode

T = TypeVar("T")

MAX_CHARACTERS = 200_000
"""Of a longer prompt or output, a server would read only the start and the end."""


class _Anonymising(Redactor):
    """Besides secrets, home folders and e-mail addresses stay on this machine."""

    def text(self, text: str) -> str:
        return anonymous(super().text(text), self._home)

    @cached_property
    def _home(self) -> str:
        return own_home()


def name_for_server(checkout: Project) -> str:
    """Its project's name with this machine's aliases undone, and `~` for the home folder."""
    name = names_of(checkout).default
    return anonymous(name, own_home()) if Path(name).is_absolute() else name


@dataclass(frozen=True)
class Link:
    address: str
    scope: Scope
    checkout: Project
    settings: Settings

    @classmethod
    def of(cls, address: str, project: str | None, folder: Path) -> Link:
        checkout = find_project(folder)
        settings = load_settings(checkout.root)
        if not (project := project or settings.project):
            project = name_for_server(checkout)
            checkout = checkout._replace(also=(project,))
        scope = Scope(project).checked()
        return cls(checked_address(address), scope, checkout, settings)

    @cached_property
    def former(self) -> str:
        """What the project was called before it had a remote; nothing, if the user named it."""
        if self.scope.project not in self.checkout.also:
            return ""
        path = anonymous(names_of(self.checkout).home, own_home())
        return "" if path == self.scope.project else path

    def is_reached_by(self, token: Token) -> bool:
        return any(map(token.access.names_for, filter(None, (self.scope.project, self.former))))

    def for_subject(self, subject: str | None) -> Link:
        return replace(self, scope=replace(self.scope, subject=subject or "").checked())

    def client(self, **options: Any) -> HttpClient:
        names = {"project": self.scope.project, "subject": self.scope.subject}
        return HttpClient(self.address, names, former=self.former, **options)

    def call(self, method: str, path: str, answer: type[T], body: object = None) -> T:
        """Send a request with its body redacted, and return the answer."""
        return self.client().call(method, path, answer, self.redactor.data(to_builtins(body)))

    def change(self, method: str, path: str, body: object) -> UUID:
        """The id of the lesson that the call changed. This machine's hooks know of it at once."""
        saved = self.call(method, path, Saved, body)
        sign_cache.drop(self.address)
        return saved.id

    def token(self, *, any_project: bool = False) -> Token:
        """The caller's token. Raises unless the server is there, and takes it for this project."""
        token = self.client(retry=False).call("GET", "/v1/token", Token)
        if not (any_project or self.is_reached_by(token)):
            raise AccessError(
                f"the token {token.name} is not for the project {self.scope.project}; "
                "name one of its own with --project, or ask for another token"
            )
        return token

    @property
    def outbox(self) -> Outbox:
        return Outbox(self.address, self.scope, self.former)

    @cached_property
    def redactor(self) -> Redactor:
        return _Anonymising(self.settings.redact)

    def excerpt(self, text: str) -> str:
        """The start and end of a long text, cut between words so that no secret is cut in half."""
        if len(text) <= MAX_CHARACTERS:
            return text
        half = MAX_CHARACTERS // 2
        return "\n".join([*text[:half].rsplit(None, 1)[:-1], *text[-half:].split(None, 1)[1:]])

    def admitted(self, episode: Episode) -> Episode:
        """The episode redacted and trimmed, as a store would keep it."""
        from wellworn.learn.excerpts import trimmed

        cleaned = from_data(type(episode), self.redactor.data(to_builtins(episode)), "the episode")
        kept = trimmed(without_excluded(cleaned, self.settings))
        return replace(kept, uuid=episode.uuid, end_user=episode.end_user)
