"""HTML and XML-like tags in Markdown. Text inside tags is kept; comments are removed."""

import re

from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference"])
"""Treats tags and link definitions as text, so that nothing is skipped."""
TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*)((?:\s[^<>]*)?)>")

_COMMENT = re.compile(r"(`+)[^`\n]*\1|(<!--(?:(?!<!--).)*?-->)", re.DOTALL)
_LAYOUT = "details|div|p|center|section|table|thead|tbody|tr|ul|ol|li|summary|pre|h[1-6]|br|hr"
_STARTS_WITH_LAYOUT = re.compile(rf"\s*</?(?:{_LAYOUT}|t[dh])\b[^<>]*>", re.IGNORECASE)
_AS_MARKDOWN = [
    (re.compile(tag, re.IGNORECASE), markdown)
    for tag, markdown in [
        (r"\s*<pre\b[^<>]*>(?:<code\b[^<>]*>)?|(?:</code>)?</pre>", "\n```\n"),
        (r":?\s*</summary>\s*", ":\n\n"),
        (r"</?(?:b|strong|i|em)>", ""),
        (r"\s*<li\b[^<>]*>\s*", "\n1. "),
        (r"</li>|<t[dh]\b[^<>]*>", ""),
        (r"</t[dh]>", " | "),
        *((rf"\s*<h{level}\b[^<>]*>", f"\n\n{'#' * level} ") for level in range(1, 7)),
        (rf"\s*</?(?:{_LAYOUT})\b[^<>]*>\s*", "\n\n"),
    ]
]


def without_comments(markdown: str) -> tuple[str, list[str]]:
    """The text, and the comments that stood in it outside code."""
    if "<!--" not in markdown:
        return markdown, []
    comments: list[str] = []
    code = _lines_of(markdown, "fence", "code_block")
    line = seen = 0

    def taken_out(found: re.Match[str]) -> str:
        nonlocal line, seen
        line, seen = line + markdown.count("\n", seen, found.start()), found.start()
        if not found[2] or line in code:
            return found[0]
        comments.append(found[2][4:-3].strip())
        return ""

    return _COMMENT.sub(taken_out, markdown), comments


def with_tags_apart(markdown: str) -> str:
    """The text with HTML's layout as Markdown, and any other lone tag as a paragraph of its own."""
    if "<" not in markdown:
        return markdown
    code, items = _lines_of(markdown, "fence", "code_block"), _lines_of(markdown, "list_item_open")
    lines, is_ordered = markdown.split("\n"), False
    for number, line in enumerate(lines):
        if number in code or (number in items and line.startswith((" ", "\t"))):
            continue
        if _STARTS_WITH_LAYOUT.match(line) or "</pre>" in line:
            is_ordered = "<ol" in line or (is_ordered and "<ul" not in line)
            for tag, written in _AS_MARKDOWN:
                line = tag.sub(written if is_ordered else written.replace("1.", "-"), line)
            lines[number] = line
        elif TAG.fullmatch(line.strip()):
            lines[number] = f"\n{line.strip()}\n"
    return "\n".join(lines)


def _lines_of(markdown: str, *kinds: str) -> set[int]:
    spans = (token.map for token in PARSER.parse(markdown) if token.type in kinds and token.map)
    return {line for span in spans for line in range(*span)}
