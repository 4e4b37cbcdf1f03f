"""From what a person said in many conversations to the rules that they keep repeating."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple
from uuid import UUID

from wellworn.learn.rules import wording
from wellworn.learn.rules.forbidden import Forbidden, forbidden
from wellworn.learn.rules.likeness import enough, keys, says_again
from wellworn.learn.rules.riders import Rider, riders
from wellworn.learn.rules.wording import topic
from wellworn.model.episode import Episode
from wellworn.model.instant import Instant
from wellworn.model.sighting import Sighting

CONVERSATIONS = 3
"""An instruction becomes a rule once it has come with requests in this many conversations."""
TEMPLATE = 160
"""A message with this many characters that recur to the letter came from a template."""
MAX_RIDERS = 1_000
MAX_EMBEDDED = 60
"""A longer clause is costly to embed, and has words enough to be known by."""


@dataclass(frozen=True, slots=True)
class Instructed:
    """What is kept of an episode."""

    conversation: str
    riders: tuple[Rider, ...] = ()
    forbidden: tuple[Forbidden, ...] = ()


class Mined(NamedTuple):
    text: str
    command: str
    conversations: int
    last_seen: Instant
    episodes: tuple[UUID, ...]
    """The one that is quoted comes first."""
    wordings: tuple[str, ...]
    """Each way in which it was put, the most typical first; for a protest, the command."""

    @property
    def weight(self) -> int:
        """Its rank: higher if it forbids, says when or is spelled out, which a chance request is
        not.
        """
        is_plain = self.command or wording.is_qualified(self.text) or len(topic(self.text)) > 4
        return self.conversations * (2 if is_plain else 1) + CONVERSATIONS * 2 * bool(self.command)


class _Use(NamedTuple):
    seen: Sighting[Instructed]
    rider: Rider


def observe(episode: Episode) -> Instructed | None:
    """What of the person's words may become a rule."""
    said = Instructed(
        episode.conversation or str(episode.uuid), tuple(riders(episode)), tuple(forbidden(episode))
    )
    return said if said.riders or said.forbidden else None


def clauses(sightings: Sequence[Sighting[Instructed]]) -> list[str]:
    """The texts that `mine` compares by meaning: the English ones that rode on a request."""
    found = (r.text for seen in sightings for r in seen.detail.riders if r.beside and not r.joined)
    texts = list(dict.fromkeys(found))[:MAX_RIDERS]
    return [text for text in texts if len(text) <= MAX_EMBEDDED and wording.is_english(text)]


def mine(sightings: Sequence[Sighting[Instructed]], vectors: Mapping[str, bytes]) -> list[Mined]:
    """The rules in these sightings, newest first. `vectors` are those of the `clauses`."""
    protests = [*_protests(sightings)]
    repeated = _repeated(_typed_uses(sightings), vectors)
    quoted = [text for seen in sightings for text in (f.text for f in seen.detail.forbidden)]
    return protests + [each for each in repeated if not any(each.text in text for text in quoted)]


def _protests(sightings: Sequence[Sighting[Instructed]]) -> Iterator[Mined]:
    by_command: dict[str, list[tuple[Sighting[Instructed], str]]] = defaultdict(list)
    for seen in sightings:
        for each in seen.detail.forbidden:
            by_command[each.command].append((seen, each.text))
    for command, found in by_command.items():
        yield _mined(found[0][1], command, [seen for seen, _ in found], [f"`{command}`"])


def _mined(text: str, command: str, seen: list[Sighting[Instructed]], wordings: list[str]) -> Mined:
    return Mined(
        text,
        command,
        len({each.detail.conversation for each in seen}),
        max(each.at for each in seen),
        tuple(dict.fromkeys(each.episode for each in seen)),
        tuple(wordings),
    )


def _typed_uses(sightings: Sequence[Sighting[Instructed]]) -> dict[str, list[_Use]]:
    """By text, the riders, less those that came only in messages from a template."""
    every = [_Use(seen, rider) for seen in sightings for rider in seen.detail.riders][:MAX_RIDERS]
    said = Counter(text for text, _ in {(r.text, seen.detail.conversation) for seen, r in every})
    verbatim: Counter[tuple[UUID, int]] = Counter()
    for seen, rider in every:
        if said[rider.text] >= CONVERSATIONS and not rider.joined:
            verbatim[seen.episode, rider.message] += len(rider.text)
    typed = {r.text for seen, r in every if verbatim[seen.episode, r.message] < TEMPLATE}
    uses: dict[str, list[_Use]] = defaultdict(list)
    for seen, rider in every:
        if rider.text in typed:
            uses[rider.text].append(_Use(seen, rider))
    return uses


def _repeated(uses: dict[str, list[_Use]], vectors: Mapping[str, bytes]) -> Iterator[Mined]:
    """The rules among repeated instructions. The best quote takes all that say it again."""
    names = _numbered_names(uses)
    groups = sorted(
        (-_worth(text, same, uses), text, same)
        for text, same in _alike(uses, vectors)
        if _rides([use for each in same for use in uses[each]]) and wording.is_quotable(text, names)
    )
    taken: set[str] = set()
    quotes: list[frozenset[str]] = []
    for _, text, same in groups:
        own = [use for each in same if each not in taken for use in uses[each]]
        every = [use for each in same for use in uses[each]]
        is_a_twin = any(_is_a_twin(topic(text), each) for each in quotes)
        if text not in taken and not is_a_twin and _rides(own) and 2 * _count(own) > _count(every):
            quote = _with_its_request(text, same, uses)
            yield _mined(
                quote,
                "",
                [use.seen for use in (*uses[quote], *every)],
                [text, *sorted({*same} - taken)],
            )
            taken.update(same)
            quotes.append(topic(text))


def _is_a_twin(about: frozenset[str], quoted: frozenset[str]) -> bool:
    """Whether it shares much with a better quote, or all that is particular to that."""
    own = wording.particular(quoted)
    return len(about & quoted) > min(2, len(about) / 2) or (len(own) > 1 and own <= about)


def _numbered_names(uses: dict[str, list[_Use]]) -> frozenset[str]:
    """Names such as "node 22": the word always has that one number, as "week" does not."""
    said: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for text, own in uses.items():
        for word, number in wording.NUMBERED.findall(text.lower()):
            said[word].update((number, use.seen.detail.conversation) for use in own)
    return frozenset(
        f"{word} {min(seen)[0]}"
        for word, seen in said.items()
        if len(seen) >= CONVERSATIONS and min(seen)[0] == max(seen)[0]
    )


def _alike(
    uses: dict[str, list[_Use]], vectors: Mapping[str, bytes]
) -> Iterator[tuple[str, list[str]]]:
    """Each text that rode on a request, with those that say it again."""
    with_key: dict[str, list[str]] = defaultdict(list)
    for text in uses:
        for key in keys(text):
            with_key[key].append(text)
    recurring = {
        key: texts
        for key, texts in with_key.items()
        if len({use.seen.detail.conversation for t in texts for use in uses[t]}) >= CONVERSATIONS
    }
    for text in (text for text, own in uses.items() if any(use.rider.beside for use in own)):
        if not (telling := keys(text) & recurring.keys()):
            continue
        shared = Counter(chain.from_iterable(map(recurring.__getitem__, telling)))
        own = vectors.get(text)
        # Without vectors, a text that has few of the keys cannot cover the rule.
        least = enough(text) - len(topic(text) - wording.particular(topic(text)))
        others = (t for t, n in shared.items() if n >= least or (own and t in vectors))
        yield text, sorted(t for t in others if says_again(text, t, own, own and vectors.get(t)))


def _with_its_request(text: str, same: list[str], uses: dict[str, list[_Use]]) -> str:
    """For a bare "sync main", a quote that says when: "merge it, and sync main"."""
    if wording.is_qualified(text) or len(topic(text)) > 2:
        return text
    fuller = (
        each
        for each in same
        if uses[each][0].rider.joined
        and topic(each) > topic(text) >= topic(each.split()[-1]) > frozenset()
        and not wording.particular(topic(each) - topic(text))
        and wording.is_quotable(each)
    )
    return max(fuller, key=lambda each: (_worth(each, same, uses), each), default=text)


def _count(uses: Sequence[_Use]) -> int:
    return len({use.seen.detail.conversation for use in uses})


def _rides(uses: Sequence[_Use]) -> bool:
    """Whether it mostly came with a request, in enough conversations, and not always the same."""
    if len(uses) < CONVERSATIONS:
        return False
    riding = [use for use in uses if use.rider.beside]
    if _count(riding) < max(CONVERSATIONS, _count(uses) / 2):
        return False
    requests = {frozenset(use.rider.beside) for use in riding}
    return any(a - b and b - a for a, b in combinations(requests, 2))


def _worth(text: str, same: list[str], uses: dict[str, list[_Use]]) -> float:
    """A score for a quote: highest if it has the words that recur, and no others."""
    said = {
        (term, use.seen.detail.conversation) for t in same for use in uses[t] for term in topic(t)
    }
    votes, count = Counter(term for term, _ in said), len({each for _, each in said})
    return sum(votes[term] - 0.4 * count for term in topic(text)) - len(text) / 1_000
