"""Takes the comments out of a graph's YAML, each with its node, and puts them back."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from wellworn.formats.graph.located import LOADER, Located, read_yaml
from wellworn.graph.model.structure import Comment
from wellworn.graph.model.validation import Place


def comments_in(text: str, located: Located) -> tuple[Comment, ...]:
    """The comments of a text that was read as `located`."""
    if "#" not in text:
        return ()
    places: dict[int, Place] = {}
    for place, position in located.positions.items():
        if place:
            places.setdefault(position.line, _by_ids(place, located.data))
    lines, found = sorted(places), []
    for line, words, alone in _comment_lines(text):
        following = bisect_left(lines, line)
        at = places[lines[following]] if following < len(lines) else None
        at = () if alone and not following else at  # it heads the file
        found.append(Comment(text=words, at=at, behind=not alone and line in places))
    return tuple(found)


def with_comments(text: str, comments: Sequence[Comment]) -> str:
    """The YAML with each comment at its node, or above its nearest parent, or else at the end."""
    if not comments:
        return text
    lines, located = [*text.removesuffix("\n").split("\n"), ""], read_yaml(text)
    line_of = {_by_ids(place, located.data): at.line for place, at in located.positions.items()}
    above: dict[int, list[str]] = {}
    behind: dict[int, str] = {}
    for comment in comments:
        written = "#" + "".join(c if c.isprintable() else " " for c in comment.text).rstrip()
        place = comment.at
        while place and place not in line_of:
            place = place[:-1] or None
        line = len(lines) if place is None else line_of[place]
        if comment.behind and place is not None and place == comment.at and line not in behind:
            behind[line] = written
        else:
            above.setdefault(line, []).append(written)
    for line, written in behind.items():
        lines[line - 1] += f"  {written}"
    for line, block in above.items():
        own = lines[line - 1]
        indent = own[: len(own) - len(own.lstrip())]
        lines[line - 1] = "".join(f"{indent}{written}\n" for written in block) + own
    return "\n".join(lines)


def _by_ids(place: Place, data: Any) -> Place:
    """The place relative to the nearest node with an id, so that it survives reordering."""
    found: Place = ()
    for key in place:
        data = data[key]
        named = isinstance(data, dict) and isinstance(key, int) and "id" in data
        found = ("", str(data["id"])) if named else (*found, key)
    return found


def _comment_lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each comment's line, what follows its `#`, and whether it has the line to itself."""
    text = text.removeprefix("\ufeff")  # which the scanner does not count
    masked = list(text)
    for token in yaml.scan(text, LOADER):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            start, end = token.start_mark.index, token.end_mark.index
            if token.style in ("|", ">"):  # a comment may follow that sign
                start += len(text[start:end].partition("\n")[0])
            masked[start:end] = text[start:end].replace("#", "_")
    lines = zip(text.split("\n"), "".join(masked).split("\n"), strict=True)
    for number, (line, bare) in enumerate(lines, 1):
        if (start := bare.find("#")) >= 0:
            yield number, line[start + 1 :].rstrip(), not line[:start].strip()
