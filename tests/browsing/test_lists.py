import pytest

from wellworn.api.memory import session_of
from wellworn.browsing import lists
from wellworn.errors import InputError
from wellworn.model.scope import Scope
from wellworn.store import listings


def goals(memory, *listing, search="", size=3):
    """Of every page in turn."""
    found, after = [], ""
    while True:
        wanted = listings.procedures(session_of(memory).scope, *listing)
        page = lists.page(
            session_of(memory), lists.PROCEDURES, wanted, search=search, after=after, size=size
        )
        found += [procedure.goal for procedure in page.items]
        if not (after := page.next):
            return found


def add(memory, *names):
    return [memory.procedures.add(name, [f"do {name}"]) for name in names]


def test_pages_hold_each_item_once_in_every_order(memory):
    names = ["kiwi", "Apple", "fig", "date", "Cherry", "lime", "banana", "grape"]
    added = add(memory, *names)
    memory.procedures.make_global(added[-1].id)
    add(memory.scope(project="blog"), "elsewhere")
    for procedure, votes in ((added[2], 1), (added[-1], 2)):
        for _ in range(votes):
            memory.procedures.rate(procedure.id, True)
    assert goals(memory, "method") == names[::-1]
    assert goals(memory, "method", "goal") == sorted(names, key=str.lower)
    assert sorted(goals(memory, "method", "runs")) == sorted(names)  # all tied
    assert goals(memory, "method", "helped", size=1) == ["grape", "fig"]
    assert goals(memory, "method", "changed", "learned") == []


def test_a_method_that_keeps_failing_is_shelved_with_the_cautions(memory):
    _, failing, retired = add(memory, "sound", "failing", "retired")
    memory.procedures.add("warned of", ["no"], kind="caution")
    memory.procedures.retire(retired.id)
    for _ in range(3):
        memory.procedures.rate(failing.id, False)
    shelves = {"method": ["sound"], "caution": ["warned of", "failing"], "retired": ["retired"]}
    assert {shelf: goals(memory, shelf) for shelf in shelves} == shelves
    listed = {shelf: listings.procedures(Scope("shop"), shelf) for shelf in shelves}
    assert lists.counts(session_of(memory), listed) == {"method": 1, "caution": 2, "retired": 1}


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("STAT git", ["git status"]),
        ("status", ["git status"]),  # though it is also a key of every stored body
        ("ÉCLAIR", ["Éclair"]),
        ('"100%"', ['say "100%"']),
        ("_", []),
        ("数据库", ["运行数据库迁移"]),
    ],
)
def test_a_search_finds_parts_of_words_in_any_case(memory, search, found):
    add(memory, "git status", "Éclair", 'say "100%"', "运行数据库迁移")
    assert goals(memory, "method", search=search) == found


def test_a_search_reads_on_page_by_page_and_asks_the_index_meanwhile(memory, monkeypatch):
    monkeypatch.setattr(lists, "SEARCHED", 4)
    add(memory, "Rotate the TLS certificate", *(f"chore {number}" for number in range(9)))
    listing = listings.procedures(Scope("shop"), "method")
    first = lists.page(session_of(memory), lists.PROCEDURES, listing, search="rotate tls")
    assert (first.items, bool(first.next)) == ([], True)
    assert [each.goal for each in first.related] == ["Rotate the TLS certificate"]
    assert goals(memory, "method", search="rotate tls") == ["Rotate the TLS certificate"]
    assert len(goals(memory, "method", search="chore")) == 9


@pytest.mark.parametrize("key", ["1", "null", '"\\u0000"', '"\\ud83d"', "[" * 5000])
def test_a_bookmark_that_is_not_ours_is_refused(memory, key):
    listing, after = listings.procedures(Scope("shop"), "method"), f'[{key},"{"0" * 32}"]'
    with pytest.raises(InputError, match="no place in this list"):
        lists.page(session_of(memory), lists.PROCEDURES, listing, after=after)
