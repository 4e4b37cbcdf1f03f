"""Text that a client reads from its instruction files, and can do nothing else with.

Clients run !`command` and blocks fenced with ```!, and take @path as a file to include. Some look
for these before they parse Markdown, so code is no shelter. Each change here is a space or a
backslash, which leaves most commands meaning the same to a shell.
"""

import re

from wellworn.text.plain import plain

# A client fills these in first, perhaps with nothing, which joins what stood on either side.
_AFTER_PLACEHOLDER = re.compile(r"(\$(?:ARGUMENTS(?:\[\d+\])?|\d+|\{\w+\}))(?=[!@])")
_RUNS = re.compile(r"(?<=!)(?=[`{$\[])|(?<=[`~])(?=!)")
# Inside a word or after one of these signs, @ starts no mention: git@host, "@scope/name", "$@".
_AT_SIGN = re.compile(r"""(?<!\\)(\\*+)(?<![^\W_])(?<!(?<!\\)["'=/:$])@""")


def inert(text: str) -> str:
    text = _AFTER_PLACEHOLDER.sub(r"\1\\", plain(text))
    text = _RUNS.sub(" ", text).replace("<!--", r"<\!--")  # a comment could pose as our marker
    # After an even number of backslashes, the sign is not escaped yet.
    return _AT_SIGN.sub(lambda found: found[0] if len(found[1]) % 2 else f"\\{found[0]}", text)
