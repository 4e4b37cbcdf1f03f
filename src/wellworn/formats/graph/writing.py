"""A graph as YAML or JSON, laid out for a person to read and edit."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import yaml

from wellworn.formats.graph.located import LOADER, NUMBER, Located, TextError, read_yaml
from wellworn.model.graph import Graph
from wellworn.model.graph.validation import Place

# A list or mapping of plain values goes on one line while they have no more characters than this.
LONGEST_ONE_LINER = 72
_NO_FOLDING = 1_000_000


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # Every value stays on its own line, so that a comment can stand above or behind any line.
    special = NUMBER.match(text) or text.lower() in ("true", "false", "yes", "no", "null")
    style = '"' if special or not text.isprintable() else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _mapping(dumper: _Dumper, mapping: dict[str, Any]) -> yaml.Node:
    inline = "id" not in mapping and _is_short([*mapping, *mapping.values()])
    return dumper.represent_mapping("tag:yaml.org,2002:map", mapping.items(), flow_style=inline)


def _sequence(dumper: _Dumper, items: list[Any]) -> yaml.Node:
    inline = _is_short(items) or all(isinstance(item, int) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=inline)


def _is_short(values: list[Any]) -> bool:
    plain = not any(isinstance(value, dict | list) for value in values)
    return plain and sum(len(str(value)) + 2 for value in values) <= LONGEST_ONE_LINER


_Dumper.add_representer(str, _text)
_Dumper.add_representer(dict, _mapping)
_Dumper.add_representer(list, _sequence)


def to_json(graph: Graph) -> str:
    return json.dumps(graph.to_document(), indent=2, ensure_ascii=False) + "\n"


def to_yaml(graph: Graph) -> str:
    return yaml.dump(graph.to_document(), Dumper=_Dumper, allow_unicode=True, width=_NO_FOLDING)


def with_comments_of(old: str, new: str) -> str:
    """The new YAML with the old one's comments, each at its node, or else at the end."""
    if "#" not in old:
        return new
    try:
        anchors = _first_place_by_line(read_yaml(old))
    except TextError:
        return new
    lines = [*new.removesuffix("\n").split("\n"), ""]
    located = read_yaml(new)
    line_of = {_by_ids(place, located.data): at.line for place, at in located.positions.items()}
    above: dict[int, list[str]] = {}
    anchored = sorted(anchors)
    for line, comment, alone in _comments(old):
        following = bisect_left(anchored, line)
        place = anchors[anchored[following]] if following < len(anchored) else None
        target = len(lines) if place is None else line_of.get(place, len(lines))
        if alone or target == len(lines):
            above.setdefault(target, []).append(comment)
        else:
            lines[target - 1] += f"  {comment}"
    for target, comments in above.items():
        line_text = lines[target - 1]
        indent = line_text[: len(line_text) - len(line_text.lstrip())]
        lines[target - 1] = "".join(f"{indent}{comment}\n" for comment in comments) + line_text
    return "\n".join(lines)


def _first_place_by_line(located: Located) -> dict[int, Place]:
    places: dict[int, Place] = {}
    for place, position in located.positions.items():
        places.setdefault(position.line, _by_ids(place, located.data))
    return places


def _by_ids(place: Place, data: Any) -> Place:
    """The place as counted from the nearest node with an id, which holds when nodes move."""
    found: Place = ()
    for key in place:
        data = data[key]
        named = isinstance(data, dict) and isinstance(key, int) and "id" in data
        found = ("", str(data["id"])) if named else (*found, key)
    return found


def _comments(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each comment's line, its text, and whether it has the line to itself."""
    masked = list(text)
    for token in yaml.scan(text, LOADER):
        if isinstance(token, yaml.ScalarToken):
            span = slice(token.start_mark.index, token.end_mark.index)
            masked[span] = re.sub("#", "_", text[span])
    lines = zip(text.split("\n"), "".join(masked).split("\n"), strict=True)
    for number, (line, bare) in enumerate(lines, 1):
        if (start := bare.find("#")) >= 0:
            yield number, line[start:].rstrip(), not line[:start].strip()
