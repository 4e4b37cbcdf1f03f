"""The way from files to stored episodes."""

import gzip
import json

import pytest

from tests.support import exported
from wellworn import InputError
from wellworn.api import learning
from wellworn.interfaces.cli.demo import SAMPLES

MONDAY = (SAMPLES / "monday.jsonl").read_bytes()


def line(goal, **more):
    steps = [{"action": "bash", "input": {"command": "make test"}, "ok": True} | more]
    return json.dumps({"goal": goal, "steps": steps}) + "\n"


def lessons(memory):
    """Without their ids, since a lesson keeps the one that it began with."""
    return sorted((p.goal, p.instructions, p.support) for p in memory.procedures.list())


def test_learning_again_or_from_a_copy_changes_nothing(memory, tmp_path):
    assert memory.learn(SAMPLES).episodes > 0
    before = exported(memory, tmp_path)
    (tmp_path / "copy.gz").write_bytes(gzip.compress(MONDAY))
    (tmp_path / "earlier.jsonl").write_bytes(b"".join(MONDAY.splitlines(keepends=True)[:6]))
    assert memory.learn([SAMPLES, tmp_path / "copy.gz", tmp_path / "earlier.jsonl"]).episodes == 0
    assert exported(memory, tmp_path) == before


def test_a_transcript_learned_as_it_grows_gives_what_the_whole_would(memory, tmp_path):
    path = tmp_path / "growing.jsonl"
    for size in [*range(900, len(MONDAY), 700), len(MONDAY)]:  # most cuts are inside a line
        path.write_bytes(MONDAY[:size])
        assert not [each for each in memory.learn(path).skipped if each.damaged]
    whole = memory.scope(project="whole")
    whole.learn(SAMPLES / "monday.jsonl")
    assert memory.episodes.list() == whole.episodes.list()
    assert lessons(memory) == lessons(whole)


def test_a_bad_line_and_an_unknown_file_are_named_and_the_rest_is_kept(memory, tmp_path):
    (tmp_path / "runs.jsonl").write_text(line("One") + line("Two") + "{broken\n" + line("Three"))
    (tmp_path / "notes.txt").write_text("Nothing to see.")
    report = memory.learn([tmp_path / "runs.jsonl", tmp_path / "notes.txt", tmp_path / "absent"])
    assert report.episodes == 3
    places = {(each.path.removeprefix(str(tmp_path))[1:], each.line) for each in report.skipped}
    assert places == {("runs.jsonl", 3), ("notes.txt", None), ("absent", None)}


def test_learning_that_was_cut_short_ends_as_one_clean_run_would(memory, monkeypatch):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(learning, "_BATCH_STEPS", 10)
        memory.learn(SAMPLES, on_progress=interrupt)
    assert memory.episodes.list()
    memory.learn(SAMPLES)
    clean = memory.scope(project="clean")
    clean.learn(SAMPLES)
    assert lessons(memory) == lessons(clean) != []


@pytest.mark.parametrize(
    "odd", ["a\x00b", "\ud83d", "word " * 1_000_000], ids=["nul", "half", "5MB"]
)
def test_odd_observations_are_learned(memory, tmp_path, odd):
    (tmp_path / "runs.jsonl").write_text(line("Run it", observation=odd, ok=False))
    assert memory.learn(tmp_path / "runs.jsonl").episodes == 1
    assert len(memory.episodes.list()[0].steps[0].observation) < 10_000


def test_a_secret_reaches_no_part_of_an_episode(memory, tmp_path):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    step = {"observation": f"error: {secret}", "note": secret, "state": {"vault.key": secret}}
    (tmp_path / "runs.jsonl").write_text(
        line(f"Use {secret}", input={"env": [{"GH": secret}]}, ok=False, **step)
    )
    assert memory.learn(tmp_path / "runs.jsonl").episodes == 1
    assert secret[:12] not in "".join(exported(memory, tmp_path))


def test_the_keys_of_a_mapping_are_not_taken_for_paths(memory):
    with pytest.raises(InputError, match="not dict"):
        memory.learn({"goal": "Run the tests", "steps": ["pytest"]})


def test_messages_held_in_memory_are_learned(memory):
    call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Refund my last order"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "refunded"},
    ]
    assert memory.learn_messages(messages, outcome="success").episodes == 1
    [episode] = memory.episodes.list()
    assert (episode.outcome, episode.basis) == ("success", "stated")
    with pytest.raises(InputError, match="learn_messages"):
        memory.learn(messages)


def test_a_file_that_gave_nothing_but_bad_lines_does_not_count_as_read(memory, tmp_path):
    (tmp_path / "tea.csv").write_text("time,action\nsoon,Boil\n")
    report = memory.learn(tmp_path / "tea.csv")
    assert (report.files, report.skipped[0].line) == ({}, 2)


def test_other_files_do_not_crowd_a_damaged_one_out_of_the_report(memory, tmp_path, monkeypatch):
    monkeypatch.setattr("wellworn.ingest.intake._MAX_SKIPPED_LISTED", 2)
    (folder := tmp_path / "runs").mkdir()
    for name in ("a.md", "b.md", "c.md", "d.jsonl"):
        (folder / name).write_text('{"goal": ' if "json" in name else "Notes")
    assert [each.damaged for each in memory.learn(folder).skipped] == [False, False, True]
