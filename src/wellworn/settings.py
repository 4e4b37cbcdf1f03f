"""Settings, and the folders that wellworn keeps its files in.

Later sources win: defaults, the user's file, the project's file, the environment, arguments.
"""

import os
import sys
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from wellworn.errors import FormatError

PROJECT_FILE = ".wellworn.toml"
MAX_FILE_BYTES = 1_000_000

# A repository is other people's text: it may not say where memories go or what gets loaded.
_USER_ONLY = {"user_only": True}


@dataclass(frozen=True, slots=True)
class Settings:
    store: str = field(default="", metadata=_USER_ONLY)
    """A path or a URL; empty for the default file."""
    project: str = field(default="", metadata=_USER_ONLY)
    """Empty to name the project after its repository."""
    embedder: str = field(default="default", metadata=_USER_ONLY)
    """A model's name or folder, "default", or "none" for words alone."""
    budget: int = 800
    """The most tokens that one piece of advice may take."""
    hints: bool = True
    unverified: bool = True
    """Whether to offer methods that no run has been seen to succeed with."""
    redact: tuple[str, ...] = ()
    """Further regular expressions for secrets. Lists add up over the files."""


_ENVIRONMENT = {
    "store": "WELLWORN_STORE",
    "project": "WELLWORN_PROJECT",
    "embedder": "WELLWORN_EMBEDDER",
}


def _folder(xdg: str, windows: str, macos: str, linux: str) -> Path:
    if chosen := os.environ.get(xdg):
        return Path(chosen, "wellworn")
    if sys.platform == "win32":
        return Path(os.environ.get(windows) or Path.home() / "AppData" / "Local", "wellworn")
    return Path.home() / (macos if sys.platform == "darwin" else linux) / "wellworn"


def data_folder() -> Path:
    return _folder("XDG_DATA_HOME", "LOCALAPPDATA", "Library/Application Support", ".local/share")


def user_file() -> Path:
    folder = _folder("XDG_CONFIG_HOME", "APPDATA", "Library/Application Support", ".config")
    return folder / "settings.toml"


def default_store() -> Path:
    return data_folder() / "memory.db"


def load_settings(root: Path | None = None) -> Settings:
    """The settings in force in the project whose top folder is `root`."""
    values = _read(user_file(), trusted=True)
    if root is not None:
        for key, value in _read(root / PROJECT_FILE, trusted=False).items():
            values[key] = values.get(key, ()) + value if isinstance(value, tuple) else value
    values |= {key: os.environ[name] for key, name in _ENVIRONMENT.items() if os.environ.get(name)}
    return Settings(**values)


def _read(path: Path, *, trusted: bool) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FormatError(f"{path}: a settings file may hold {MAX_FILE_BYTES:,} bytes at most")
        raw = path.read_bytes()
        wide = raw.startswith((b"\xff\xfe", b"\xfe\xff"))  # what PowerShell's `>` writes
        table = tomllib.loads(raw.decode("utf-16" if wide else "utf-8-sig"))
    except UnicodeError as error:
        raise FormatError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except (OSError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise FormatError(f"{path}: {error}") from error
    return {key: _checked(path, key, value, trusted) for key, value in table.items()}


def _checked(path: Path, key: str, value: object, trusted: bool) -> object:
    known = {setting.name: setting for setting in fields(Settings)}
    if key not in known:
        raise FormatError(f"{path}: no setting is called {key!r}; there are {', '.join(known)}")
    if known[key].metadata.get("user_only") and not trusted:
        raise FormatError(f"{path}: a project may not set {key!r}; set it in {user_file()}")
    default = known[key].default
    if isinstance(default, tuple):
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return tuple(value)
        raise FormatError(f"{path}: {key} must be a list of strings")
    if type(value) is not type(default) or (type(value) is int and value < 0):
        wanted = {bool: "true or false", int: "a whole number, 0 or more", str: "a string"}
        raise FormatError(f"{path}: {key} must be {wanted[type(default)]}, not {value!r}")
    return value
