"""A demonstration told in words: plain text, or WebVTT or SRT captions.

Each sentence is a step, unless in English it says what was seen, or warns.
"""

import html
import json
import re
import unicodedata
from dataclasses import replace
from string import ascii_lowercase, digits

from wellworn.formats import limits
from wellworn.formats.timeline import goal_from
from wellworn.model.episode import Episode, Start, Step
from wellworn.model.ids import derived_id
from wellworn.text.plain import one_line, plain
from wellworn.text.sentences import sentences
from wellworn.text.words import parts
from wellworn.utf8 import LineError, as_text

NAME = "narration"
LONGEST_SENTENCE = 1000
CAPTIONS = {".vtt": "vtt", ".srt": "srt"}
_GOAL = re.compile(r"(?im)\A\s*(?:#+ *(?:goal *:)?|goal *:)(.+)$")
_ITEM = re.compile(r"(?i)^\s*(?:[-*•–]|(?:step )?\d{1,3}[.):]|\[?\d+:\d\d(?::\d\d)?\]?)\s+")
_ARROW = re.compile(r"\s(?:->|=>|→)\s")
_SOUND = re.compile(r"\[[^\[\]]{0,60}\]|♪|^\s*(?:>>|-)\s")
_LEAD = re.compile(
    r"(?i)^(?:(?:ok|okay|so|and|now|right|well|oh|ah|hm+|good|great|but|see)\b[,!]? *)+"
)
_WARNING = re.compile(r"(?i)(?:don['’]t|do not|never|otherwise|because|(?:be )?careful|warning)\b")
_SEEN = re.compile(
    r"(?i)(?:it|that|there|they|the|no|nothing|all|both|still|most)\b"
    r"|(?:i|we|you) (?:can(?:['’]t|not)? )?(?:see|hear|smell)\b"
    r"|\w+ (?:is|are|was|were|has|isn['’]t|aren['’]t|won['’]t|doesn['’]t)\b"
)
_STILL_TO_DO = re.compile(
    r"(?i)\b(?:next|needs?|must|ha(?:s|ve) to|is to|time to|go(?:es)? (?:back|on|in|into))\b"
)


def has_goal(head: bytes) -> bool:
    found = _GOAL.match(as_text(head, "replace"))
    return bool(found and "goal" in found[0].lower().partition(":")[0])


def read_narration(content: bytes, name: str, suffix: str) -> Episode:
    """The run in a file whose name is `name`, and then `suffix`. Raises LineError."""
    if len(content) > limits.MAX_NARRATION_BYTES:
        raise LineError(1, f"narration may have {limits.MAX_NARRATION_BYTES:,} bytes at most")
    lines = map(one_line, plain(as_text(content)).splitlines())
    text = unicodedata.normalize("NFC", "\n".join(lines))
    title = _GOAL.match(text)
    if suffix in CAPTIONS:
        told = _caption_sentences(text, CAPTIONS[suffix])
    else:
        told = [
            (s, None) for item in _items(text[title.end() if title else 0 :]) for s in _split(item)
        ]
    if len(told) > limits.MAX_SENTENCES:
        raise LineError(1, f"narration may have {limits.MAX_SENTENCES:,} sentences at most")
    start, *steps = _steps(told)
    if not steps:
        raise LineError(1, "it tells of no step")
    goal = one_line(title[1]) if title else goal_from(name)
    identity = json.dumps([goal, [(step.action, step.observation) for step in steps]])
    return Episode(
        goal=goal,
        steps=tuple(steps),
        id=name,
        start=Start(start.observation),
        source=NAME,
        uuid=derived_id("episode", identity),
    )


def _items(text: str) -> list[str]:
    """The lines as items, with wrapped prose joined again."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    is_prose = text.rstrip().endswith((".", "!", "?"))
    items = [""]
    for line in lines:
        is_open = 0 < len(items[-1]) < LONGEST_SENTENCE and items[-1][-1] not in ".!?"
        goes_on = line[:1].islower() or line[:1].isdigit() or line.startswith("I ")
        if is_prose and is_open and goes_on and not _ITEM.match(line):
            items[-1] += f" {line}"
        else:
            items.append(_ITEM.sub("", line).strip())
    return items


def _caption_sentences(text: str, format: str) -> list[tuple[str, float | None]]:
    """The sentences, each with the end of its last cue. Unpunctuated cues are one each."""
    from pysubs2 import SSAFile

    cues: list[tuple[str, float]] = []
    shown: list[str] = []
    for cue in SSAFile.from_string(text, format):
        # What follows an empty line is a comment, or the next cue's name.
        said = re.sub(r"<[\d:.]+>", "", cue.plaintext.partition("\n\n")[0])
        lines = [_SOUND.sub("", html.unescape(line)).strip() for line in said.splitlines()]
        # Rolling captions show each line again in the next cue.
        new = lines[1:] if len(lines) > 1 and lines[:1] == shown[-1:] else lines
        if cue.duration > 50:
            cues.append((" ".join(new).strip(), cue.end / 1000))
            shown = lines
    if not cues:
        raise LineError(1, "it has no caption with a time, such as 00:00:01.000 --> 00:00:04.000")
    has_stops = sum(any(stop in said for stop in ".!?。") for said, _ in cues) >= len(cues) / 4
    found: list[tuple[str, float | None]] = []
    for said, end in cues:
        is_open = has_stops and found and found[-1][0][-1] not in ".!?。！？"
        is_open = is_open and len(found[-1][0]) < LONGEST_SENTENCE
        found += [(each, end) for each in _split(f"{found.pop()[0]} {said}" if is_open else said)]
    return found


def _split(text: str) -> list[str]:
    """The sentences. A stop before a digit or a small letter ("5 min. more") ends none."""
    found: list[str] = []
    for part in [text] if _ARROW.search(text) else sentences(text):
        if found and part[0] in digits + ascii_lowercase and found[-1][-1] not in "。！？":
            found[-1] += f" {part}"
        else:
            found.append(part)
    return [one_line(part) for part in found if parts(part)]


def _steps(told: list[tuple[str, float | None]]) -> list[Step]:
    """The sentences as steps. The first has no action: it holds what was seen at the start."""
    steps = [Step("")]
    for sentence, time in told:
        core, last = _LEAD.sub("", sentence), steps[-1]
        action, *seen = _ARROW.split(sentence, maxsplit=1)
        if not seen and (not parts(core) or (last.action and _WARNING.match(core))):
            steps[-1] = replace(last, note=f"{last.note} {sentence}".strip())
        elif not seen and _SEEN.match(core) and not _STILL_TO_DO.search(core):
            steps[-1] = replace(last, observation=f"{last.observation} {sentence}".strip())
        else:
            steps.append(Step(action.removesuffix("."), observation="".join(seen), time=time))
    return steps
