import os
import subprocess
import sys
import threading

import pytest

from wellworn import Memory
from wellworn.text.embedding import worker_thread
from wellworn.text.embedding.embedder import load


@pytest.fixture(autouse=True)
def own_thread():
    worker_thread._worker.cache_clear()


def test_work_runs_aside_unless_the_thread_is_busy():
    release = threading.Event()
    first = worker_thread.begin(lambda: release.wait() and threading.get_ident())
    assert worker_thread.begin(threading.get_ident)() == threading.get_ident()
    release.set()
    aside = first()
    assert worker_thread.begin(threading.get_ident)() == aside != threading.get_ident()


def test_an_error_reaches_the_caller_and_the_thread_goes_on():
    with pytest.raises(ZeroDivisionError):
        worker_thread.begin(lambda: 1 / 0)()
    assert worker_thread.begin(threading.get_ident)() != threading.get_ident()


@pytest.mark.meaning
def test_a_vector_made_aside_is_the_same():
    model = load("default", download=True, notify=print)
    assert (model.begin("rotate the certs")() == model.embed(["rotate the certs"])).all()


@pytest.mark.meaning
def test_a_mended_request_is_embedded_as_mended(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
        mistyped, typed = (
            memory.recall(text, explain=True, record=False).candidates[0].signals
            for text in ("renew the certifciate", "renew the certificate")
        )
    assert mistyped == typed


@pytest.mark.meaning
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_embeds_and_an_exit_waits_for_the_model():
    code = (
        "import os, sys\n"
        "from wellworn.text.embedding.embedder import load\n"
        "model = load('default', download=True, notify=print)\n"
        "model.begin('a car')()\n"
        "if not os.fork():\n"
        "    sys.exit(model.begin('a car')().shape != (1, 384))\n"
        "assert os.wait()[1] == 0\n"
        "model.begin('a long text ' * 100)\n"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True, timeout=60)
