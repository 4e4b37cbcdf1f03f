import pytest


@pytest.fixture
def memory(memory, store_address, monkeypatch):
    """The one that hooks use, with a procedure and a fix in it."""
    monkeypatch.setenv("WELLWORN_STORE", store_address)
    monkeypatch.setenv("WELLWORN_PROJECT", "shop")
    memory.procedures.add("Rotate the TLS certificate", ["Run `certbot renew`"])
    memory.fixes.add("No module named pytest", "Use `uv run pytest`")
    return memory
