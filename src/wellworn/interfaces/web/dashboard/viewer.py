"""A graph as one HTML file: the dashboard's own viewer, with its styles and scripts inside."""

import re
from base64 import b64encode
from hashlib import sha256

from markupsafe import Markup

from wellworn.graph.model import Graph
from wellworn.graph.model.validation import require_usable
from wellworn.interfaces.web.dashboard.diagram import Diagram
from wellworn.interfaces.web.dashboard.rendering import STATIC, render

_STYLES = ("tokens", "base", "controls", "details", "canvas", "diagram")
_SCRIPTS = ("theme", "graph/columns", "graph/routes", "graph/edges", "graph/camera", "graph/viewer")
"""Each after those that it imports, since they are joined into one."""
_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)


def viewer_page(graph: Graph) -> str:
    """The page's HTML. It loads nothing, and its policy lets only its own script run."""
    style = "".join((STATIC / f"css/{name}.css").read_text("utf-8") for name in _STYLES)
    modules = "".join((STATIC / f"js/{name}.js").read_text("utf-8") for name in _SCRIPTS)
    script = _MODULE_SYNTAX.sub("", modules)
    return render(
        "viewer.html",
        diagram=Diagram(require_usable(graph)),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
