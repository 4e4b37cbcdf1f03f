"""`memory.facts`"""

from __future__ import annotations

import builtins
import json
from dataclasses import replace
from typing import Any
from uuid import UUID

from wellworn.api.recalling import similar
from wellworn.curation.facts import set_current
from wellworn.errors import InputError, NotFoundError
from wellworn.model.arguments import checked_flag
from wellworn.model.codec import to_builtins
from wellworn.model.fact import MAX_KEY_CHARACTERS, MAX_VALUE_CHARACTERS, Fact, fact_id, value_text
from wellworn.session import Session
from wellworn.store import facts
from wellworn.text.plain import one_line

_SOURCE_CHARACTERS = 300
_CORRECTED = "a later correction"


class Facts:
    """What is true, by key. Case and underscores in a key make no difference."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def set(
        self,
        key: str,
        value: Any,
        *,
        source: str = "",
        pinned: bool | None = None,
        shared: bool | None = None,
    ) -> Fact:
        """State a value: text or other JSON data. The one before it moves to the history.

        `pinned` and `shared` are as for `pin` and `share`; by default they stay as they were.
        """
        scope, key = self._session.scope, self._key(key)
        fact = Fact(
            id=self._id(key),
            key=key,
            value=self._value(key, value),
            source=one_line(self._session.clean(source, "the source"), _SOURCE_CHARACTERS),
            added_by=scope.actor,
        )
        with self._session.write(embed=True) as tx:
            known = facts.get_many(tx, scope, [fact.id]).get(fact.id)
            if known and known.kind != "stated":  # its key is its first wording, and is not told
                source = fact.source or (known.source if fact.value == known.value else _CORRECTED)
                fact = replace(fact, kind=known.kind, source=source)
            return set_current(tx, scope, fact, pinned=pinned, shared=shared)

    def pin(self, key: str, pinned: bool = True) -> Fact:
        """Give the fact with every recall, whatever the request."""
        return self._restate(key, pinned=checked_flag(pinned, "pinned"))

    def share(self, key: str, shared: bool = True) -> Fact:
        """Let every subject see this fact of the project's: its value now and later ones."""
        return self._restate(key, shared=checked_flag(shared, "shared"))

    def get(self, key: str) -> Fact | None:
        """The current value, or None if there is none."""
        wanted = [self._id(key), fact_id("", self._key(key))]
        with self._session.read() as tx:
            found = facts.visible_by_id(tx, self._session.scope, wanted)
        return found.get(wanted[0]) or found.get(wanted[1])

    def history(self, key: str) -> builtins.list[Fact]:
        """Every value that the key has had, oldest first, with `since` and `until`.

        Of a shared fact, a subject gets the current value alone.
        """
        with self._session.read() as tx:
            own = facts.history(tx, self._session.scope, self._id(key))
        return own or [*filter(None, [self.get(key)])]

    def list(self) -> builtins.list[Fact]:
        """The current values, oldest first."""
        with self._session.read() as tx:
            return facts.all_visible(tx, self._session.scope)

    def find(self, text: str, *, limit: int = 5) -> builtins.list[Fact]:
        """The current values that bear most on a question, best first."""
        ids = similar(self._session, "fact", text, limit=limit)
        with self._session.read() as tx:
            found = facts.visible_by_id(tx, self._session.scope, ids)
        return [found[each] for each in ids if each in found]

    def forget(self, key: str) -> None:
        """Erase a fact for good, with its history."""
        fact = self._own(key)
        with self._session.write(erase=True, own=bool(fact.person)) as tx:
            facts.delete(tx, self._session.scope, fact.id)

    def _restate(self, key: str, **marks: bool) -> Fact:
        scope = self._session.scope
        with self._session.write(embed=True) as tx:
            return set_current(tx, scope, replace(self._own(key), added_by=scope.actor), **marks)

    def _own(self, key: str) -> Fact:
        if (fact := self.get(key)) is None:
            raise NotFoundError(f"no fact has the key {self._key(key)!r}")
        if fact.shared and self._session.scope.subject:
            raise InputError(f"{fact.key!r} is the project's fact; change it with no subject")
        return fact

    def _id(self, key: str) -> UUID:
        """That of the project's fact, or else of one from the caller's own tasks."""
        scope, key = self._session.scope, self._key(key)
        wanted = fact_id(scope.subject, key)
        if not key.casefold().startswith(("decision:", "finding:")):
            return wanted
        with self._session.read() as tx:
            own = (f.id for f in facts.personal(tx, scope) if fact_id("", f.key) == wanted)
            return next(own, wanted)

    def _key(self, key: str) -> str:
        key = one_line(self._session.clean(key, "a fact's key"))
        if not 0 < len(key) <= MAX_KEY_CHARACTERS:
            raise InputError(f"a fact's key takes 1 to {MAX_KEY_CHARACTERS} characters")
        return key

    def _value(self, key: str, value: object) -> Any:
        what = f"the value of {key!r}"
        try:
            data = json.loads(json.dumps(to_builtins(value), allow_nan=False))
        except (TypeError, ValueError) as error:
            raise InputError(f"{what} must be text or other JSON data: {error}") from error
        if len(value_text(data)) > MAX_VALUE_CHARACTERS:
            raise InputError(f"{what} is longer than {MAX_VALUE_CHARACTERS:,} characters")
        # Under its key, since a key such as "password" is what marks some values as secret.
        [cleaned] = self._session.clean_value({key: data}).values()
        return cleaned
