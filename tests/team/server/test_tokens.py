import pytest

from wellworn import Memory
from wellworn.api.memory import session_of, view_of
from wellworn.errors import AccessError, ConflictError, InputError
from wellworn.maintenance import copying, retention
from wellworn.model.episode import Episode, Step
from wellworn.model.instant import Instant
from wellworn.team.server import receiving, tokens


def test_only_a_hash_is_kept(memory):
    session = session_of(memory)
    token, secret = tokens.create(memory, "alice", "read", ["shop"])
    assert tokens.verified(session, secret) == token
    with session.read() as tx:
        assert secret.removeprefix("wwt_") not in str(tx.rows("SELECT * FROM tokens"))


def test_a_writer_erases_nothing_though_old_episodes_still_expire(memory, monkeypatch):
    session = session_of(memory)
    token, _ = tokens.create(memory, "alice", "write", ["shop"])
    writer = view_of(tokens.session_for(session, token, None))
    writer.learn_fact("region", "eu")
    with pytest.raises(AccessError, match="admin"):
        writer.facts.forget("region")
    writer.learn([Episode("Say hello", (Step("Wave"),), at=Instant.parse("2020-01-01T00:00:00Z"))])
    assert len(memory.episodes.list()) == 1
    monkeypatch.setattr(session.resources, "settings", session.settings._replace(keep_days=7))
    retention.expire(session_of(writer))
    assert memory.episodes.list() == [] and memory.facts.get("region").value == "eu"


def test_a_name_is_never_used_twice(memory):
    tokens.create(memory, "alice", "read", ["shop"])
    tokens.revoke(memory, "alice")
    with pytest.raises(ConflictError):
        tokens.create(memory, "alice", "read", ["shop"])


@pytest.mark.parametrize(
    ("name", "project"), [("", "shop"), ("../a", "shop"), ("wellworn", "shop"), ("a", "*")]
)
def test_bad_names_are_refused(memory, name, project):
    with pytest.raises(InputError):
        tokens.create(memory, name, "read", [project])


def test_a_copy_carries_tokens_and_later_revocations(memory, tmp_path):
    memory.learn_fact("region", "eu")
    old = session_of(memory)
    _, secret = tokens.create(memory, "alice", "write", ["shop"])
    tokens.create(memory, "root", "admin", None)
    with Memory(tmp_path / "new.db") as target:
        new = session_of(target)
        assert copying.copy(old, new, ["shop"])["token"] == 1
        assert tokens.verified(new, secret).name == "alice"
        tokens.revoke(memory, "alice")
        assert copying.copy(old, new) == {"token": 1}
        with pytest.raises(AccessError, match="revoked"):
            tokens.verified(new, secret)


def test_a_write_that_fails_leaves_no_receipt(memory):
    def write(key):
        memory.learn_fact("first", 1)
        return memory.learn_fact(key, 2).key

    with pytest.raises(InputError):
        receiving.once(session_of(memory), "key", "request", lambda: write(""))
    assert memory.facts.list() == []
    assert receiving.once(session_of(memory), "key", "request", lambda: write("b")) == "b"
