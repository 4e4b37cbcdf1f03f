import shutil
import subprocess

import pytest

from tests.support import require
from wellworn import InputError
from wellworn.project import find_project, remote_name


def git(folder, *arguments):
    require(shutil.which("git"), "git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def repository(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


@pytest.mark.parametrize("remote", [None, "git@example.com:acme/shop.git"])
def test_a_subfolder_a_worktree_and_a_symlink_are_one_project(tmp_path, remote):
    main = repository(tmp_path / "shop", remote)
    (main / "src").mkdir()
    git(main, "worktree", "add", str(tmp_path / "branch"))
    (tmp_path / "link").symlink_to(main)
    folders = [main, main / "src", tmp_path / "branch", tmp_path / "link"]
    assert len({find_project(folder).name for folder in folders}) == 1
    assert find_project(tmp_path / "branch").root == (tmp_path / "branch").resolve()


def test_namesakes_are_two_projects_with_or_without_git(tmp_path):
    folders = [repository(tmp_path / "a" / "api"), repository(tmp_path / "b" / "api")]
    folders += [tmp_path / "c" / "api", tmp_path / "d" / "api"]
    assert len({find_project(folder).name for folder in folders}) == 4


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:22/acme/shop",
        "https://someone:p@ss@example.com/Acme/shop.git/",
    ],
)
def test_a_remote_has_one_name_and_no_credential(url):
    assert remote_name(url) == "example.com/acme/shop"


@pytest.mark.parametrize(
    "url", ["../shop", "/srv/git/shop.git", r"C:\git\shop", "file:///srv/shop"]
)
def test_a_path_is_no_remote_name(url):
    assert remote_name(url) is None


@pytest.mark.parametrize("folder", ["/a\0", "/a\ud83d", "~no-such-user/shop"])
def test_what_is_no_path_is_refused(folder):
    with pytest.raises(InputError, match="no folder's path"):
        find_project(folder)


def test_a_link_to_itself_is_a_folder_like_any_other(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert find_project(tmp_path / "loop").name.endswith("/loop")
