import pytest

from tests.served import serving
from wellworn.team.client import http


@pytest.fixture
def server(memory, monkeypatch, tmp_path):
    """This machine is signed in to it, and works in an empty folder."""
    with serving(memory) as served:
        monkeypatch.setenv("WELLWORN_STORE", served.address)
        monkeypatch.setenv("WELLWORN_TOKEN", served.secrets["write"])
        monkeypatch.setenv("WELLWORN_PROJECT", "shop")
        monkeypatch.setattr(http, "PAUSES", (0, 0))
        (tmp_path / "work").mkdir()
        monkeypatch.chdir(tmp_path / "work")
        yield served


@pytest.fixture
def sent(monkeypatch):
    """The body of every request that leaves this process."""
    bodies, send = [], http.HttpClient._send

    def noting(self, request):
        bodies.append((request.data or b"").decode())
        return send(self, request)

    monkeypatch.setattr(http.HttpClient, "_send", noting)
    return bodies
