"""Setting a fact's current value."""

from __future__ import annotations

import json
from dataclasses import replace
from datetime import timedelta

from wellworn.errors import InputError
from wellworn.model.arguments import checked_flag
from wellworn.model.fact import Fact, is_blank
from wellworn.model.instant import Instant, now
from wellworn.model.scope import Scope
from wellworn.store import facts
from wellworn.store.dialect import Transaction


def set_current(
    tx: Transaction,
    scope: Scope,
    fact: Fact,
    *,
    pinned: bool | None = None,
    shared: bool | None = None,
) -> Fact:
    """Make this the current value. Saying again what already holds changes nothing."""
    known = facts.get_many(tx, scope, [fact.id]).get(fact.id)
    before = known or fact
    may_share = fact.kind == "stated" and not (scope.subject or before.person)
    pinned = before.pinned if pinned is None else checked_flag(pinned, "pinned")
    shared = before.shared and may_share if shared is None else checked_flag(shared, "shared")
    if shared and not may_share:
        raise InputError(
            f"{fact.key!r} is a subject's or a task's; to share it, state it with no subject"
        )
    since = now()
    if known is not None:
        if is_blank(fact.value) and not is_blank(known.value):
            raise InputError(f"a blank would replace the value of {fact.key!r}; forget it instead")
        same = json.dumps(known.value, sort_keys=True) == json.dumps(fact.value, sort_keys=True)
        same &= (pinned, shared) == (known.pinned, known.shared)
        if same and fact.source in ("", known.source):
            return known
        # Another machine's clock may run ahead of this one's.
        since = max(since, Instant.of(known.since + timedelta(microseconds=1)))
    fact = replace(fact, since=since, person=before.person, pinned=pinned, shared=shared)
    facts.put(tx, scope, fact)
    return fact
