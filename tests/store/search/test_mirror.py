import numpy as np
import pytest

from wellworn.store.search.neighbours import Neighbours
from wellworn.store.search.postings import Postings
from wellworn.text.embedding.vectors import quantised, unit


@pytest.mark.parametrize("most_recent", [0, 100])
def test_postings_follow_additions_and_removals(monkeypatch, most_recent):
    monkeypatch.setattr("wellworn.store.search.postings._MOST_RECENT", most_recent)
    postings = Postings()
    postings.add([[(1, "red red fox"), (2, "red hen")]])
    postings.add([[(5, "grey fox\nfox den")], [(6, "")]])
    assert postings.frequencies(["red", "fox", "den", "owl"]) == [2, 2, 1, 0]
    assert postings.heaviest({"red": 1.0, "fox": 1.0}, 1) == [1]
    postings.remove([1, 99])
    assert postings.frequencies(["red", "fox"]) == [1, 1]
    assert sorted(postings.heaviest({"red": 1.0, "fox": 1.0}, 5)) == [2, 5]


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
