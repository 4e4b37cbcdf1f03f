"""Keep the ids that release 0.1.0 derived from the stems of a demonstration's goal."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from uuid import UUID

from wellworn.learn.calls import is_shell_work
from wellworn.learn.methods.identity import SPARE_PLACES, method_id
from wellworn.learn.methods.kinds import PREFIX, home_key
from wellworn.learn.methods.reading import read_trace
from wellworn.learn.phrases import FILLER
from wellworn.model.ids import derived_id
from wellworn.session import Session
from wellworn.store import episodes, forgotten, former_ids, procedures, sightings, standings
from wellworn.store.dialect import Transaction
from wellworn.text.slots import SLOT
from wellworn.text.words import CLIPPED, STOP_WORDS, words

_DERIVED = (
    ("ification", "ify"), ("ization", "iz"), ("isation", "iz"), ("ation", "at"), ("ction", "ct"),
    ("ption", "pt"), ("ssion", "ss"), ("ency", "ent"), ("ence", "ent"), ("ment", ""), ("ure", ""),
    ("ally", "al"), ("ely", "e"), ("tly", "t"),
)  # fmt: skip


def link_former_ids(session: Session, tx: Transaction) -> None:
    """Tell learning which stored, rated or forgotten id each changed key used to give."""
    project = session.project
    found = _keys(session, tx)
    unused = {former for _, former in found} - {key for key, _ in found}
    sightings.relink(tx, project, dict.fromkeys(unused, ()))
    for (key, former), entries in found.items():
        if key == former:
            continue
        ids = dict(zip(_ids(former, entries), _ids(key, entries), strict=True))
        known = procedures.get_many(tx, project, ids) | standings.get_many(tx, project, ids)
        for id in {*known, *forgotten.among(tx, project, ids)}:
            former_ids.add(tx, session.scope, former_ids.FormerId(ids[id], id))
            if id in known:  # so that erasing an episode reaches it
                sightings.link(tx, project, {key: [("procedure", id)]})


def _keys(session: Session, tx: Transaction) -> dict[tuple[str, str], list[str]]:
    """The entry of each run, by its key today and its key in 0.1.0."""
    found = defaultdict(list)
    for subject in episodes.subjects(tx, session.project):
        for episode in episodes.every(tx, session.for_subject(subject).scope):
            if is_shell_work(episode) and episode.conversation:
                continue
            trace = read_trace(episode, private=bool(subject))
            key = home_key(episode, trace)
            sighted = sightings.keys_of_episode(tx, session.project, episode.uuid)
            for former in {home_key(episode, trace, _former_topic), *sighted}:
                if former.startswith(f"{PREFIX}do "):
                    found[key, former].append(trace.entry)
    return found


def _ids(key: str, entries: list[str]) -> Iterator[UUID]:
    yield derived_id("caution", key)
    for place, entry in product(range(len(entries) + SPARE_PLACES), sorted({"", *entries})):
        yield method_id(key, f"{place} {entry}".strip())


def _former_topic(text: str) -> frozenset[str]:
    """An export has no keys, and tells of a forgotten method by nothing but its id."""
    said = set(words(SLOT.sub(" ", text))) - STOP_WORDS
    return frozenset(map(_former_stem, said)).difference(map(_former_stem, FILLER))


def _former_stem(word: str) -> str:
    word = CLIPPED.get(word, word)
    if len(word) < 4 or not (word.isascii() and word.isalpha()):
        return word
    word = _uninflected(word)
    for suffix, ending in _DERIVED:
        if word.endswith(suffix) and len(word) - len(suffix) + len(ending) >= 4:
            word = word.removesuffix(suffix) + ending
            break
    if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "aeious":
        return word[:-1]
    return word.removesuffix("e") if len(word) > 3 else word


def _uninflected(word: str) -> str:
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for suffix in ("ing", "ed"):
        root = word.removesuffix(suffix)
        if (
            root != word
            and len(root) >= 3
            and set(root) & set("aeiouy")
            and not word.endswith("eed")
        ):
            # "configured" must end as "configure" does before `_DERIVED` is tried.
            return root + "e" if root.endswith(("ur", "enc")) else root
    return word
