import os
from pathlib import Path

import pytest

# Decided before HOME moves, so that the model is fetched once and not for every test.
MODEL_CACHE = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch, request):
    """No test sees the real home folder, its settings or its clients."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("WELLWORN_", "XDG_", "CLAUDE", "CODEX_", "GEMINI_")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("HF_HOME", MODEL_CACHE)
    if not request.node.get_closest_marker("meaning"):
        monkeypatch.setenv("WELLWORN_EMBEDDER", "none")
    return home


@pytest.fixture
def store_address(tmp_path):
    """Where a new, empty store can be opened."""
    return str(tmp_path / "memory.db")


@pytest.fixture
def memory(store_address):
    from wellworn import Memory

    with Memory(store_address, project="shop") as opened:
        yield opened
