"""The index, with embedders that are plain functions."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.errors import EmbeddingError

SENSES = [("car", "automobile"), ("bread", "loaf"), ("song", "tune")]


def by_sense(texts):
    found = [[float(any(word in text for word in sense)) for sense in SENSES] for text in texts]
    return [
        [*row, *(float(not any(row) and len(t) % 29 == n) for n in range(29))]
        for row, t in zip(found, texts, strict=True)
    ]


def backwards(texts):
    return [vector[::-1] for vector in by_sense(texts)]


def goals(memory, text):
    return [offer.procedure.goal for offer in memory.recall(text).procedures]


@pytest.fixture
def opening(store_address):
    opened = []

    def open_with(embedder, **options):
        opened.append(Memory(store_address, project="shop", embedder=embedder, **options))
        return opened[-1]

    yield open_with
    for memory in opened:
        memory.close()


def spaces(memory):
    with session_of(memory).read() as tx:
        return len(tx.rows("SELECT DISTINCT space FROM vectors"))


def test_two_embedders_share_a_store_and_never_mix(opening):
    first, second = opening(lambda t: by_sense(t)), opening(lambda t: backwards(t))
    first.procedures.add("wash the car")
    second.procedures.add("bake bread")
    for memory in (first, second):
        assert goals(memory, "automobile") == ["wash the car"]
        assert goals(memory, "loaf") == ["bake bread"]
    assert spaces(first) == 2
    session_of(first).index.rebuild("shop")
    assert spaces(first) == 1 and goals(second, "loaf") == ["bake bread"]


def test_anothers_writes_are_picked_up(opening):
    reader, writer = opening(by_sense), opening("none")
    kept = [writer.procedures.add(f"water plant {n}") for n in range(8)]
    assert goals(reader, "automobile") == []
    added = writer.procedures.add("wash the car")
    assert goals(reader, "automobile") == ["wash the car"]
    writer.procedures.edit(added.id, goal="bake bread")
    assert (goals(reader, "automobile"), goals(reader, "loaf")) == ([], ["bake bread"])
    for procedure in (added, *kept[1:]):
        writer.procedures.forget(procedure.id)
    assert goals(reader, "loaf") == [] and goals(reader, "water plant 0") == ["water plant 0"]


def test_a_write_that_was_rolled_back_leaves_nothing_behind(opening):
    memory = opening(by_sense)
    with suppress(KeyError), session_of(memory).write():
        memory.procedures.add("wash the car")
        assert goals(memory, "automobile") == ["wash the car"]
        raise KeyError
    memory.procedures.add("bake bread")
    assert (goals(memory, "automobile"), goals(memory, "loaf")) == ([], ["bake bread"])


@pytest.mark.parametrize(
    "embedder",
    [lambda texts: 1 / 0, lambda texts: [[1.0]], lambda t: [[float("nan")]] * len(t), "/no/model"],
)
def test_a_bad_embedder_loses_nothing_and_is_reported_once(opening, embedder):
    notices = []
    memory = opening(embedder, on_notice=notices.append)
    memory.procedures.add("wash the car")
    assert goals(memory, "wash my car") == goals(memory, "wash the car") == ["wash the car"]
    assert len(notices) == 1 and "words alone" in notices[0]
    with pytest.raises(EmbeddingError):
        session_of(memory).index.rebuild("shop")


def test_an_embedder_that_breaks_later_is_caught_up_with(opening):
    broken = []
    memory = opening(lambda texts: 1 / 0 if broken else by_sense(texts))
    memory.procedures.add("bake bread")
    broken.append(True)
    assert goals(memory, "bake bread") == ["bake bread"]
    memory.procedures.add("wash the car")
    assert goals(memory, "wash the car") == ["wash the car"]
    broken.clear()
    assert goals(memory, "automobile") == ["wash the car"]


def test_a_caller_in_a_hurry_goes_by_words_until_all_is_embedded(opening, monkeypatch):
    monkeypatch.setattr("wellworn.session.index.HURRIED_SECONDS", -1.0)
    opening("none").procedures.add("wash the car")
    notices = []
    memory = opening(by_sense, download=False, on_notice=notices.append)
    assert (goals(memory, "automobile"), goals(memory, "wash the car")) == ([], ["wash the car"])
    assert len(notices) == 1 and "reindex" in notices[0]


def test_a_model_that_finds_everything_alike_is_recalibrated(opening):
    memory = opening(lambda texts: [[*vector, 2.0] for vector in by_sense(texts)])
    memory.procedures.add("wash the car")
    assert (goals(memory, "automobile"), goals(memory, "loaf")) == (["wash the car"], [])


def test_threads_write_and_recall_at_once(opening):
    memory = opening(by_sense)

    def work(number):
        goal = f"polish widget{number} gadget{number}"
        memory.procedures.add(goal, [f"rub{number}"])
        return goals(memory, goal)[0] == goal

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(24)))


def test_forgotten_words_and_prompts_leave_no_trace_in_the_file(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop", embedder=by_sense) as memory:
        kept, gone = (memory.procedures.add(goal) for goal in ("bake bread", "polish zanzibar"))
        memory.procedures.rate(gone.id, helped=True, prompt="quokka trouble")
        memory.scope(subject="marzipan").procedures.rate(kept.id, True, prompt="wombat trouble")
        memory.procedures.forget(gone.id)
        memory.subjects.forget("marzipan")
        held = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"bread" in held
    assert not [word for word in (b"zanz", b"quok", b"womb", b"marz") if word in held]


def test_an_acknowledgement_loads_nothing_heavy(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        memory.procedures.add("wash the car")
    code = (
        "import sys, wellworn\n"
        "wellworn.Memory(sys.argv[1], project='shop', embedder='default').recall('yes, thanks')\n"
        "assert not {'numpy', 'onnxruntime'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "memory.db"], check=True)


def test_threads_that_meet_one_backlog_embed_it_once(store_address):
    with Memory(store_address, project="shop", embedder="none") as memory:
        memory.procedures.add_many({"goal": f"Restart worker {n}"} for n in range(12))
    embedded = []

    def encode(texts):
        embedded.extend(text for text in texts if text.startswith("Restart worker"))
        time.sleep(0.02)
        return [[1.0, len(text)] for text in texts]

    with Memory(store_address, "shop", embedder=encode) as memory, ThreadPoolExecutor(6) as pool:
        list(pool.map(memory.recall, ["bounce the queue"] * 6))
    assert len(embedded) == len(set(embedded)) == 12
