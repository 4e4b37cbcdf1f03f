"""Of the forms in which runs typed a command, the one that they agree on."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

from wellworn.learn.checks import job_of
from wellworn.learn.phrases import topic
from wellworn.learn.routines.forms import LASTING_NAMES, Form, slot_for, told_apart
from wellworn.learn.routines.uses import CommandUse
from wellworn.text.slots import SLOT

USUAL_WORD = 0.35
"""The share of the runs that must agree on a value for it to be a constant."""
CONTESTED = 0.25
"""A value becomes a slot if this share of the runs had another in its place."""
_IS_NO_VALUE = re.compile(r"[-<>|][^=]*|(?:-[\w-]+=)?\d{1,3}|origin|\w+\(.*\)")
"""An option, a redirect, a small amount, or a tool's call."""


def agreed_form(runs: Sequence[Sequence[Form]], head: str, *, acts: bool = True) -> Form:
    """The form nearest to what most runs typed, with slots for the values that were one run's.

    Each run brings the forms that it used. No word is added or dropped, so the result has really
    run. Where the command `acts`, no target is chosen for the reader among several.
    """
    votes = Counter(chain.from_iterable(map(_words_of, runs)))
    needed = max(min(len(runs), 3), len(runs) * USUAL_WORD)
    usual = {word for word, count in votes.items() if count >= needed}
    if not head.startswith("git ") and len(runs) > 2:
        usual -= {word for word in _contested(runs) if acts or "/" in word}
    typed = Counter(chain.from_iterable(map(set, runs)))

    def fit(form: Form) -> tuple[float, int, Form]:
        own = _words_of([form])
        rare = sum(1 if word.startswith(("-", "cd ")) else 0.3 for word in own - usual)
        return sum(votes[word] for word in own & usual) / len(runs) - rare, typed[form], form

    paths = [] if job_of(head) else [word for word in votes if "/" in word]
    best = max(typed, key=fit)
    lengths = {sum(not word.startswith("-") for word in form) for form in typed}
    return told_apart(_with_slots(best, usual, head, paths), best, head, has_list=len(lengths) > 1)


def repeated_forms(runs: Sequence[Sequence[Form]], share: float) -> list[Form]:
    """The forms that this share of the runs all called, in the order of the latest such run."""
    needed = max(2, share * len(runs))
    votes = Counter(form for forms in runs for form in set(forms))
    usual = {form for form, count in votes.items() if count >= needed}
    whole = [forms for forms in runs if usual <= set(forms)]
    return [f for f in dict.fromkeys(whole[0]) if f in usual] if len(whole) >= needed else []


def variant_of(
    usual: Form, voices: Sequence[Sequence[CommandUse]], head: str
) -> tuple[Form, list[list[str]]] | None:
    """A form with an option that agents keep naming in their descriptions, and those words."""
    plain = topic(" ".join(usual))
    named: dict[str, dict[int, CommandUse]] = defaultdict(dict)
    for i, voice in enumerate(voices):
        for use in voice:
            for term in topic(" ".join(use.labels)) & _option_terms(use.forms) - plain:
                named[term].setdefault(i, use)
    term = max(sorted(named), key=lambda term: len(named[term]), default="")
    if len(uses := named[term].values()) < max(3, len(voices) / 10):
        return None
    forms = [[form for form in use.forms if term in _option_terms((form,))] for use in uses]
    form = agreed_form(forms, head, acts=False)
    said = [[label for label in use.labels if term in topic(label)] for use in uses]
    return (form, said) if term in _option_terms((form,)) else None


@lru_cache(maxsize=4_096)
def _option_terms(forms: tuple[Form, ...]) -> frozenset[str]:
    """The terms of the options, and of those of their values that are plain words."""
    typed = " ".join(chain.from_iterable(forms))
    return topic(" ".join(re.findall(r"(?<!\S)--?[a-z][\w-]*(?:[= ][a-z0-9]+(?!\S))?", typed)))


def _contested(runs: Sequence[Sequence[Form]]) -> set[str]:
    """The values that are often used, and yet often have another in their place."""
    places: dict[str, list[set[str]]] = defaultdict(list)
    for forms in runs:
        own: dict[str, set[str]] = defaultdict(set)
        for before, word in (pair for form in forms for pair in pairwise(form)):
            if "=" in word:
                own[word.partition("=")[0] + "="].add(word)
            elif before.startswith("-") and not word.startswith("-"):
                own[before].add(word)
            elif "/" in word:
                own[word.partition("/")[0] + "/"].add(word)
        for place, values in own.items():
            places[place].append(values)
    return {
        word
        for filled in places.values()
        for word, count in Counter(word for values in filled for word in values).items()
        if len(filled) - count >= max(2, len(filled) * CONTESTED) and not SLOT.search(word)
    }


def _shape(word: str, paths: Sequence[str]) -> str:
    """The path with a slot for the one part in which the runs' paths differ, if there is one."""
    parts = word.split("/")
    like = [p for path in paths if len(p := path.split("/")) == len(parts) and p[0] == parts[0]]
    differing = [i for i, column in enumerate(zip(*like, strict=True)) if len(set(column)) > 1]
    if len(differing) != 1 or not re.fullmatch(r"[\w./@-]+", word):
        return ""
    _, dot, ending = parts[differing[0]].partition(".")
    parts[differing[0]] = f"<name>{dot}{ending}"
    return "/".join(parts)


def _words_of(forms: Sequence[Form]) -> set[str]:
    """The forms' words, with `--name=` for each `--name=value`, so that options can agree."""
    words = set(chain.from_iterable(forms))
    return words | {word.partition("=")[0] + "=" for word in words if "=" in word}


def _with_slots(form: Form, usual: set[str], head: str, paths: Sequence[str]) -> Form:
    parts = head.split()
    # What starts the program, such as its interpreter, is a part of its name.
    start = next((i for i, word in enumerate(form) if word.rpartition("/")[2] in parts), 0)
    kept: list[str] = []
    for i, word in enumerate(form):
        is_name = word.rpartition("/")[2] in parts or (i < start and word.isalnum())
        if is_name or word in usual or _IS_NO_VALUE.fullmatch(word):
            kept.append(word)
        elif word.startswith("cd "):
            kept.append("cd <folder> &&")
        else:
            kept.append(_shape(word, paths) or _opened(word, kept[-1] if kept else "", head))
    return tuple(kept)


@lru_cache(maxsize=4_096)
def _opened(word: str, before: str, head: str) -> str:
    """The word with a slot for the part of it that varies."""
    if SLOT.search(word):
        return re.sub(r"^[\w-]+(?=-<id>$)", "<name>", word)
    key, equals, value = word.partition("=")
    if equals and re.fullmatch(r"[\w.-]+", key):
        return f"{key}={slot_for(value, key)}"
    if head.endswith(".."):
        return re.sub(r"^.+?(?=\.\.)", head.split()[-1][:-2], word) if ".." in word else "<path>"
    if head.startswith("git ") and LASTING_NAMES.fullmatch(word):
        return "origin/<branch>" if "/" in word else "<branch>"
    return slot_for(word.strip("\"'"), before, head)
