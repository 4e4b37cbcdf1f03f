import json

import pytest

from wellworn.formats.discovery import project_transcripts
from wellworn.project import find_project

REMOTE = "git@example.com:acme/shop.git"


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def clone(folder, remote=REMOTE):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git" / "HEAD").write_text("ref: refs/heads/main")
    (folder / ".git" / "config").write_text(f'[remote "origin"]\n\turl = {remote}\n')
    return folder


@pytest.fixture
def shop(tmp_path):
    return clone(tmp_path.resolve() / "shop")


def test_no_client_no_transcripts(shop):
    assert project_transcripts(find_project(shop)) == []


@pytest.mark.parametrize("moved", [False, True])
def test_claude_code(shop, tmp_path, scratch_home, monkeypatch, moved):
    home = tmp_path / "elsewhere" if moved else scratch_home / ".claude"
    if moved:
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home))
    worktree = tmp_path / "feature"
    write(shop / ".git/worktrees/feature/HEAD", "ref")
    (shop / ".git/worktrees/feature/commondir").write_text("../..")
    worktree.mkdir()
    (worktree / ".git").write_text(f"gitdir: {shop}/.git/worktrees/feature")

    def transcript(name, folder):
        return write(home / "projects/any" / name, {"type": "summary"}, {"cwd": str(folder)})

    ours = {
        transcript("a.jsonl", shop),
        transcript("a/subagents/agent-1.jsonl", shop),
        transcript("b.jsonl", shop / "since" / "deleted"),
        transcript("c.jsonl", worktree),
        transcript("d.jsonl", clone(tmp_path / "copy", "https://example.com/acme/shop")),
    }
    transcript("e.jsonl", clone(tmp_path / "other" / "shop", "git@example.com:other/shop.git"))
    transcript("f.jsonl", "\x00")
    (home / "projects/any/g.jsonl").write_bytes(b"\x1f\x8bbroken")
    assert set(project_transcripts(find_project(shop))) == ours


def test_codex(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))

    def rollout(name, **header):
        path = tmp_path / f"codex/sessions/2026/03/01/rollout-{name}.jsonl"
        return write(path, {"type": "session_meta", "payload": header})

    ours = [rollout("a", cwd=str(shop)), rollout("b", cwd="/gone", git={"repository_url": REMOTE})]
    rollout("c", cwd=str(tmp_path))
    ours[1] = ours[1].rename(f"{ours[1]}.zst")
    assert project_transcripts(find_project(shop)) == ours


def test_gemini_cli(shop, tmp_path, scratch_home):
    home = scratch_home / ".gemini"
    write(home / "projects.json", {"projects": {str(shop): "shop-1", str(tmp_path): "shop"}})
    names = ["shop-1/chats/s.jsonl", "shop-1/chats/s/agent.jsonl"]
    ours = {write(home / "tmp" / name) for name in names}
    write(home / "tmp/shop/chats/s.jsonl")
    assert set(project_transcripts(find_project(shop))) == ours
