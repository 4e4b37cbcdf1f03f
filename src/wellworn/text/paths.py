"""Paths as they are typed, on any system."""

PATH_KEYS = (
    *("file_path", "path", "absolute_path", "relative_path", "notebook_path", "filepath"),
    *("filename", "file"),
)
"""What tools call the argument that names a file."""


def path_parts(path: str) -> list[str]:
    """The names between the slashes or backslashes; the first is "" below a root."""
    first, *rest = path.replace("\\", "/").split("/")
    return [first, *filter(None, rest)]


def is_absolute(path: str) -> bool:
    """Whether it means the same from any folder. A variable is taken to hold such a path."""
    return path.startswith(("/", "~", "$")) or path[1:3] in (":/", ":\\")
