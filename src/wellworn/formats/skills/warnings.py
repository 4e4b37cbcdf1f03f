"""Tells warnings from the rest. What a heading or a lead-in forbids must never become a step."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile, zip_longest

from wellworn.formats.skills.outline import MarkdownBlock, is_lead_in
from wellworn.text.plain import one_line
from wellworn.text.sentences import sentences
from wellworn.text.words import parts

_WARNINGS = re.compile(
    r"warnings?|cautions?|gotchas|pitfalls|caveats|notes?|important|danger|warnung(?:en)?|achtung"
    r"|hinweise?|avertissements?|attention|advertencias?|avisos?|avvertenze|waarschuwing(?:en)?"
    r"|ostrzeżeni[ae]|uwag[ai]|предупреждени[ея]|внимание"
    r"|注意(?:事项|事項|点)?|警告|주의 ?(?:사항)?"
)
# Names for a list of things that are not to be done.
_DONTS = re.compile(
    r"\bnot to (?:do|run)\b|\bto avoid$|\bdon'?ts\b|\banti-?patterns?\b|\bmistakes\b|\bred flags\b"
    r"|\b(?:pitfalls|gotchas|footguns|traps|no-?nos|no-?gos?|off[- ]limits|bad (?:ideas|habits))\b"
    r"|\b(?:worst practices|not this|(?:common|typical|frequent) (?:errors|blunders))$|^how not to"
    r"|(?:häufige|typische) fehler|stolper(?:fallen|steine)|auf keinen fall|finger weg|^niemals$"
    r"|erreurs (?:courantes|fréquentes)|\bpièges|\berr(?:ores|os|ori) comun[eis]+\b"
    r"|\bevit(?:ar|are|e)$"
    r"|veelgemaakte fouten|(?:częste|typowe) błędy|czego unikać|(?:частые|типичные) ошибки"
    r"|anti-?patr[oó]n|antipadr|антипаттерн|антишаблон|常见错误|反模式|切勿|请勿|严禁|避免事项"
    r"|アンチパターン|よくある(?:間違い|ミス)|禁則|하지 ?(?:마|말)|안티 ?패턴|흔한 실수"
    r"|^älä\b|\bgör inte\b"
    r"|^(?:undvik|unngå|undgå)\b|yapma(?:yın|nız gerekenler)|yapılmaması|\bjangan\b|\bđừng\b"
    r"|^(?:never|don'?t|do not|avoid)(?: do| ever)?(?: this| these| that| the following)?$"
    r"|^avoid (?:these|the following)\b|\bbe avoided$|^stop doing\b|\brefrain from\b|\bwrong way$"
    r"|^(?:bitte )?(?:nicht|niet|não|non|ne pas|nie|не)(?: |$)|\b(?:unter)?lassen soll"
    r"|^(?:bad|wrong|incorrect)(?:[ _-](?:examples?|practices?|way|usage|approach))?$"
    r"|^(?:forbidden|prohibited|banned|disallowed)\b|\b(?:forbidden|prohibited|not allowed)$"
    r"|nicht (?:tun|machen)|\bverboten|\bvermeiden$|ne (?:\w+ )?(?:pas|jamais) faire|à éviter"
    r"|\binterdit|\bn[oã]o? (?:\w+ )?(?:hacer|fazer)|\bproh?ibid[oa]|\bnon fare|\bvietato"
    r"|niet doen|nie (?:robić|wolno)|не (?:\w+ )?дела(?:ть|йте)|нельзя|запрещ"
    r"|禁止|不要|いけない|금지"
)
_FORBIDS = re.compile(
    r"^(?:(?:please|you|we|and|but|also) )*(?:never|do not|don'?t|under no circumstances"
    r"|niemals|jamais|nunca|nooit|nigdy|никогда)\b(?! (?:forget|hesitate|worry|panic))"
    r"|\b(?:must|should|shall|may)(?: not|n't| never)\b|\bnever to\b"
)
_BAD_COLUMN = re.compile(r"mistake|pitfall|trap|excuse|instead of|not|no|falsch|mauvais|mal")
_AVOIDS = re.compile(r"^(?:please )?avoid\b")
_ANNOUNCES_A_LIST = re.compile(r"\b(?:following|these|below)\b[^.;!?]*$")
_CONDITION = re.compile(r"(?:if|when|unless|in case|to|so that|instead)\b")
_CROSSES = (*"❌✗✘✖✕❎🚫⛔🛑👎🙅☠💀", ":x:", ":no_entry", ":-1:", ":stop_sign:")
_OPENING = re.compile(
    r"(?:⚠️?\s*)?(?:\[!(?:{0})\]|[*_]*(?:{0})(?:[*_]*[:!][*_]*|[*_]+(?=\s)))\s*|⚠️?\s*".format(
        "warning|caution|danger|important"
    ),
    re.IGNORECASE,
)
_LONGEST_LABEL = 200


def with_warnings(
    blocks: Sequence[MarkdownBlock], asides: Mapping[int, int], left_out: list[str]
) -> Iterator[MarkdownBlock]:
    """The blocks in order, with each warning marked and prefixed with its heading or lead-in.

    The heading of a section of warnings becomes an "aside", and a tag becomes a lead-in. The
    sections in `asides` become warnings too, and `left_out` says so.
    """
    title = next((block for block in blocks if block.kind == "heading"), None)
    index = 0
    while index < len(blocks):
        block = blocks[index]
        rest = (blocks[at] for at in range(index + 1, len(blocks)))
        governed = list(_warnings_under(block, rest, is_title=block is title and block.level == 1))
        if not governed and index in asides:
            governed = list(blocks[index + 1 : asides[index]])
            left_out.append(
                f'from the steps, and kept as warnings: "{one_line(_label(block), 60)}". '
                'If it is to be done, head it "Steps"'
            )
        if governed:
            if block.kind == "heading":
                yield MarkdownBlock("aside", block.text, block.level)
            yield from _labelled(block, governed)
        else:
            yield from _classified(block)
        index += 1 + len(governed)


def _warnings_under(
    block: MarkdownBlock, rest: Iterator[MarkdownBlock], *, is_title: bool
) -> Iterator[MarkdownBlock]:
    """The following blocks that this heading or lead-in turns into warnings."""
    words = _words(block.text[-_LONGEST_LABEL:])
    if block.kind == "heading" and is_title:  # "Never commit secrets" may well have steps
        if _DONTS.search(words):
            yield from takewhile(lambda each: each.kind != "heading", rest)
    elif block.kind == "heading":
        if _WARNINGS.fullmatch(words) or _forbids(block.text):
            yield from takewhile(lambda b: b.kind != "heading" or b.level > block.level, rest)
    elif block.kind == "open" and _forbids(block.text):
        yield from takewhile(lambda each: each.kind not in ("close", "heading"), rest)
    elif block.kind == "prose" and (first := next(rest, None)):
        is_lead = is_lead_in(block) or _DONTS.search(words) or _ANNOUNCES_A_LIST.search(words)
        forbids = is_lead and (_forbids(block.text) or _AVOIDS.match(words))
        is_led = first.list or (_is_led(first) and is_lead_in(block))
        if (forbids and is_led) or (first.kind == "bullet" and _WARNINGS.fullmatch(words)):
            yield first
            yield from takewhile(lambda each: 0 < each.list == first.list, rest)


def _words(text: str) -> str:
    bare = re.sub(r"[*`]|(?<!\w)_|_(?!\w)|\([^()]*\)", "", text.lower().replace("’", "'"))
    return re.sub(r"^[\W\d]+|(?<!\W)\W+$", "", one_line(bare))


def _forbids(text: str) -> bool:
    """Whether its last sentence forbids what follows: "Never do:", but not "If it does not:"."""
    bare = text.strip("*_: \ufe0f")
    if text.lstrip("*_ ").startswith(_CROSSES) or bare.endswith(_CROSSES):
        return True
    ending = one_line(text[-_LONGEST_LABEL:].rstrip("*_: "))
    sentence = "".join(sentences(ending)[-1:]).rpartition("; ")[2]
    if {"instead", "but"}.intersection(parts(sentence)):
        return False
    clauses = [_words(clause) for clause in re.split(r"[,:—–]\s|\s-\s", sentence)]
    return any(
        _DONTS.search(clause) or (_FORBIDS.search(clause) and not _CONDITION.match(clause))
        for clause in clauses
    )


def _labelled(head: MarkdownBlock, governed: Sequence[MarkdownBlock]) -> Iterator[MarkdownBlock]:
    """The blocks as warnings, each prefixed with the headings and the lead-in above it."""
    outer = "" if _WARNINGS.fullmatch(_words(head.text)) else _label(head)
    heading = lead = ""
    for block, after in zip(governed, [*governed[1:], None], strict=True):
        has_more = after is not None and after.kind != "heading"
        if block.kind == "heading" and has_more:
            heading, lead = _label(block), ""
        elif block.kind == "close":
            lead = ""
        elif after and (block.kind == "open" or (is_lead_in(block) and _is_led(after))):
            lead = _label(block)
        else:
            for text in _texts(block):
                yield MarkdownBlock(
                    "warning", ": ".join(filter(None, [outer, heading, lead, text]))
                )
            lead = lead if after and _is_led(after) else ""


def _is_led(block: MarkdownBlock) -> bool:
    return bool(block.list) or block.is_table or block.kind == "code"


def _label(block: MarkdownBlock) -> str:
    return one_line(block.text.replace("**", "")).strip("_:： ")


def _texts(block: MarkdownBlock) -> list[str]:
    """Its text on one line, or each row of a table with the columns' names."""
    if not block.is_table:
        return [block.text if "```" in block.text else one_line(block.text)]
    names, _, *rows = map(_cells, block.text.split("\n"))
    named = (zip_longest(names, row, fillvalue="") for row in rows or [[]])
    return ["; ".join(": ".join(filter(None, pair)) for pair in row) for row in named]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _is_prohibition(item: MarkdownBlock) -> bool:
    is_worded = item.kind == "bullet" and _FORBIDS.match(_words(item.text[:_LONGEST_LABEL]))
    first, *nested = item.text.split("\n", 1)
    heads_donts = bool(nested) and item.kind == "bullet" and _forbids(first)
    return bool(is_worded) or heads_donts or item.text.lstrip("*_").startswith(_CROSSES)


def _has_donts(table: MarkdownBlock) -> bool:
    names = _cells(table.text.partition("\n")[0])
    is_named = any(_forbids(name) or _BAD_COLUMN.fullmatch(_words(name)) for name in names)
    return is_named or any(cross in table.text for cross in _CROSSES)


def _classified(block: MarkdownBlock) -> Iterator[MarkdownBlock]:
    """The block as warnings if it is worded as one; else as it is. Tags become lead-ins."""
    is_note = block.kind in ("prose", "bullet")  # a numbered one has its place among the steps
    if is_note and (opening := _OPENING.match(block.text)):
        if text := one_line(block.text[opening.end() :]):
            yield MarkdownBlock("warning", text)
    elif (block.list and _is_prohibition(block)) or (block.is_table and _has_donts(block)):
        yield from (MarkdownBlock("warning", text) for text in _texts(block))
    elif block.kind == "open":
        yield MarkdownBlock("prose", f"{block.text}:")
    elif block.kind != "close":
        yield block
