from tests.formats.transcripts import agent, lines, run, tool, user
from tests.invented_secrets import KINDS
from wellworn import Memory


def test_no_kind_of_secret_in_a_transcript_reaches_the_store(path, tmp_path):
    tasks = (
        user(f"Deploy with\n{text}")
        + agent(text)
        + run(text, f"error: refused\n{text}", 1)
        + tool("Request", {"options": [{"body": text}]}, text, error=True)
        + run("make deploy", "x" * 5000 + f"\n{text}")
        for text, _ in KINDS.values()
    )
    path.write_bytes(lines(*tasks))
    with Memory(tmp_path / "store" / "memory.db", project="shop") as memory:
        assert memory.learn(path).steps == 3 * len(KINDS)
        stored = b"".join(file.read_bytes() for file in (tmp_path / "store").iterdir()).lower()
    assert b"[redacted]" in stored
    assert [kind for kind, (_, part) in KINDS.items() if part.lower().encode() in stored] == []
