import numpy as np
import pytest

from wellworn import Memory
from wellworn.store.search.neighbours import Neighbours
from wellworn.store.search.postings import Postings
from wellworn.text.codes import code, packed, unpacked
from wellworn.text.embedding.vectors import quantised, unit


@pytest.mark.parametrize("most_recent", [0, 100])
def test_postings_follow_additions_and_removals(monkeypatch, most_recent):
    monkeypatch.setattr("wellworn.store.search.postings._MAX_RECENT", most_recent)
    postings = Postings()
    red, fox, den, owl = map(code, ["red", "fox", "den", "owl"])
    postings.add([[(1, packed([["red", "red", "fox"]])), (2, packed([["red", "hen"]]))]])
    postings.add([[(5, packed([["grey", "fox"], ["fox", "den"]]))], [(6, packed([[]]))]])
    assert postings.frequencies([red, fox, den, owl]) == [2, 2, 1, 0]
    assert postings.heaviest({red: 1.0, fox: 1.0}, 1) == [1]
    postings.remove([1, 99])
    assert postings.frequencies([red, fox]) == [1, 1]
    assert sorted(postings.heaviest({red: 1.0, fox: 1.0}, 5)) == [2, 5]


def test_codes_are_stored_and_so_never_change():
    data = packed([["fox", "déjà"], []])
    assert data.hex() == "e6e0a00ff84130cf0000000000000000"
    assert unpacked(data) == [{code("fox"), code("déjà")}, set()]


@pytest.mark.meaning
def test_a_shelf_too_large_to_hold_is_read_and_scores_the_same(tmp_path, monkeypatch):
    def signals(file):
        with Memory(tmp_path / file, project="shop") as memory:
            memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
            memory.procedures.add("Renew the domain", ["Pay the registrar"])
            advice = memory.recall("renew our certificate", explain=True, record=False)
            return [(each.title, each.signals) for each in advice.candidates]

    held = signals("held.db")
    monkeypatch.setattr("wellworn.store.search.mirror.MAX_HELD", 0)
    assert signals("read.db") == held
    assert [each["whole"] > 0 < each["words"] for _, each in held] == [True, True]


@pytest.mark.parametrize(("size", "dimensions"), [(50, 3), (5_000, 100)])
def test_the_nearest_vector_is_found_until_it_is_removed(size, dimensions):
    chance = np.random.default_rng(0)
    vectors = unit(chance.standard_normal((size, dimensions), np.float32))
    neighbours = Neighbours(dimensions)
    documents = [(n, quantised(vector).tobytes() * 2) for n, vector in enumerate(vectors)]
    neighbours.add(documents[:40])
    neighbours.add(documents[40:])
    assert [neighbours.nearest(vectors[n], 3)[0] for n in (0, 39, 49)] == [0, 39, 49]
    neighbours.remove([39])
    assert 39 not in neighbours.nearest(vectors[39], 3)
