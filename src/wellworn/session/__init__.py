"""What every operation works with: an open store and the scope of the call."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wellworn.model.access import Access
from wellworn.model.arguments import checked_kind
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.scope import Scope
from wellworn.project import Project, find_project
from wellworn.settings import Settings, load_settings
from wellworn.store import open_traces
from wellworn.store.database import Store
from wellworn.store.dialect import Transaction

if TYPE_CHECKING:
    from wellworn.redaction import Redactor
    from wellworn.session.index import Index

T = TypeVar("T")


class Resources:
    """What all views of one open memory share. The costly parts are made on first use."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        embedder: Any,
        download: bool,
        notify: Callable[[str], None],
        after_write: Callable[[Session], None] = lambda _: None,
    ) -> None:
        self.store, self.settings, self.notify = store, settings, notify
        self.after_write = after_write
        """Learning that needs the model, and so must wait for the commit."""
        self._embedder, self._download = embedder, download
        self._index: Index | None = None
        self._lock = threading.Lock()

    def under(self, settings: Settings) -> Resources:
        other = Resources(
            self.store, settings, self._embedder, self._download, self.notify, self.after_write
        )
        other._index = self.index
        return other

    @cached_property
    def redactor(self) -> Redactor:
        from wellworn.redaction import Redactor

        return Redactor(self.settings.redact)

    @property
    def index(self) -> Index:
        from wellworn.session.index import Index

        with self._lock:
            if self._index is None:
                self._index = Index(
                    self.store, self._embedder, self.notify, download=self._download
                )
            return self._index


@dataclass(frozen=True, slots=True)
class Session:
    """An open store, with the scope and the rights of one caller."""

    resources: Resources
    scope: Scope
    checkout: Project
    """Where the caller is working, which need not be in the project that it named."""

    access: Access = field(default_factory=Access)
    files_sought: dict[tuple[str, str], bool] | None = None
    """If given, gathers the files that lessons were checked for, and whether each was there."""
    postponed: list[Session] | None = None
    """If given, `catch_up` only adds its session to this, and the caller catches up later."""

    def __post_init__(self) -> None:
        self.access.require_project(self.scope.checked().project)

    @property
    def project(self) -> str:
        return self.scope.project

    @property
    def root(self) -> Path | None:
        """The project's top folder, if the caller is known to be working in it."""
        return self.checkout.root if self.checkout.is_called(self.project) else None

    @property
    def store(self) -> Store:
        return self.resources.store

    @property
    def settings(self) -> Settings:
        return self.resources.settings

    @property
    def index(self) -> Index:
        return self.resources.index

    def for_subject(self, subject: str) -> Session:
        return replace(self, scope=replace(self.scope, subject=subject))

    def within(self, project: str) -> Session:
        """The same session in another project."""
        return replace(self, scope=replace(self.scope, project=project))

    def working_in(self, checkout: Project, project: str) -> Session:
        """The same store, under the settings of another checkout."""
        resources = self.resources.under(load_settings(checkout.root))
        return replace(self.within(project), resources=resources, checkout=checkout)

    def acting_as(self, actor: str, access: Access, project: str) -> Session:
        """The session of one of a server's callers."""
        # The server's own folder says nothing of the caller's files.
        nowhere = self.checkout._replace(name="")
        return Session(self.resources, Scope(project, actor=actor), nowhere, access)

    def read(self) -> AbstractContextManager[Transaction]:
        return self.store.read()

    @contextmanager
    def write(
        self, *, embed: bool = False, erase: bool = False, own: bool = False
    ) -> Iterator[Transaction]:
        """One transaction, or a part of the one that this thread has open.

        After the commit, `embed` gives new text its vectors, and `erase` clears deleted text from
        the engine's files. Both are left to the outermost write. `own` says that it erases only
        what is private to the scope, which a person may do whatever their role.
        """
        if not (own and self.scope.person):
            self.access.require("write", "changing the memory")
            if erase:
                self.access.require("admin", "erasing for good")
        with self.store.write(self.project) as tx:
            if erase:
                self.store.scrub_afterwards()
                open_traces.erase(tx, self.scope)  # any of them may hold what is being erased
            yield tx
        if embed and not self.store.writing:
            self.catch_up()

    def catch_up(self) -> None:
        """Do what needs the model, after a write: embed new text, and mine the rules."""
        if self.postponed is not None:
            self.postponed.append(replace(self, postponed=None))
            return
        self.index.catch_up(self.project)
        self.resources.after_write(self)

    def append_only_write(self) -> AbstractContextManager[Transaction]:
        """A transaction that only appends and counts, so it need not wait for other writers.

        A caller with the role `read` may make it: that is how offers are recorded.
        """
        return self.store.append_only_write()

    def clean(self, text: str, what: str = "the text") -> str:
        """The text without its secrets. All text passes this or `clean_value` before it is cut or
        stored.
        """
        return self.resources.redactor.text(checked_kind(text, what, str))

    def clean_value(self, value: T) -> T:
        """A model value with every text in it cleaned."""
        cleaned = self.resources.redactor.data(to_builtins(value))
        return from_data(type(value), cleaned, f"the {type(value).__name__.lower()}")


def local_redactor() -> Redactor:
    """A redactor by the working folder's settings, for text that goes into a file."""
    from wellworn.redaction import Redactor

    return Redactor(load_settings(find_project(Path()).root).redact)
