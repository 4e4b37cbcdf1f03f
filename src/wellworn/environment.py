"""What the environment decides. Paths are strings, since `pathlib` is slow for a hook to import."""

import os
import sys
import time

_PACKAGE = os.path.join(os.path.dirname(__file__), "__init__.py")
PROGRAM = [_PACKAGE, sys.modules["wellworn"].__version__, os.stat(_PACKAGE).st_mtime_ns]
"""Tells installations apart. Taken at import, since a server may outlive an upgrade."""
MAIN_VARIABLES = (
    *("WELLWORN_STORE", "WELLWORN_PROJECT", "WELLWORN_EMBEDDER", "WELLWORN_OFF"),
    *("WELLWORN_TOKEN", "WELLWORN_ALLOW_HTTP", "PGPASSWORD", "SSL_CERT_FILE"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_HOME", "HTTPS_PROXY", "NO_PROXY"),
)
VARIABLES = (
    *MAIN_VARIABLES,
    *("XDG_CACHE_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT"),
    *("PGHOST", "PGPORT", "PGUSER", "PGDATABASE", "PGPASSFILE", "PGSERVICE", "PGSERVICEFILE"),
    *("PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY", "SSL_CERT_DIR"),
    *("HTTP_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy"),
)
"""Those that say where the memory and its model are, and how to reach them."""


def drop_placeholders() -> None:
    """Asked to pass on a variable that is not set, Gemini CLI passes its name or an empty text."""
    for name in MAIN_VARIABLES:
        if os.environ.get(name) in ("", f"${name}"):
            del os.environ[name]


def switched_off() -> bool:
    return os.environ.get("WELLWORN_OFF", "").lower() not in ("", "0", "false", "no", "off")


def data_path(*names: str) -> str:
    """The data folder, or something in it."""
    return os.path.join(_folder("XDG_DATA_HOME", "LOCALAPPDATA", ".local/share"), *names)


def config_path(*names: str) -> str:
    """The folder of the user's settings, or something in it."""
    return os.path.join(_folder("XDG_CONFIG_HOME", "APPDATA", ".config"), *names)


def open_private(path: str, flags: int) -> int:
    """A file's descriptor for writing. It and the two folders above it are made for its owner."""
    folder = os.path.dirname(path)
    for each in (os.path.dirname(folder), folder):
        os.makedirs(each, mode=0o700, exist_ok=True)
    return os.open(path, os.O_WRONLY | os.O_CREAT | flags, 0o600)


def replace_file(draft: os.PathLike[str], target: os.PathLike[str]) -> None:
    """Windows refuses while another process reads the target, so there it tries for 2 seconds."""
    for _ in range(20 if sys.platform == "win32" else 0):
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(0.1)
    return os.replace(draft, target)


def _folder(xdg: str, windows: str, linux: str) -> str:
    if os.path.isabs(chosen := os.environ.get(xdg, "")):
        return os.path.join(chosen, "wellworn")
    if sys.platform == "win32":
        return os.path.join(os.environ.get(windows) or _in_home("AppData/Local"), "wellworn")
    usual = "Library/Application Support" if sys.platform == "darwin" else linux
    return os.path.join(_in_home(usual), "wellworn")


def _in_home(name: str) -> str:
    if (home := os.path.expanduser("~")) == "~":
        raise RuntimeError("Could not determine home directory.")
    return os.path.join(home, name)
