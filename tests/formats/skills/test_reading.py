from pathlib import Path

import pytest

from wellworn.formats.skills.files import read_text
from wellworn.formats.skills.reading import drafts_in

RUNBOOK = """\
# Orders database

> **Warning:** Never do this at month end.

## Contents

1. [Restore](#restore-a-backup)

## Restore a backup

For when the café's data is lost.

### Steps

1. Stop the workers
   - all of them
2. Restore:

   ```sh
   pg_restore orders.dump
   ```
3. Start the workers

### Pitfalls

- The dump is a day old

## Rotate the password

Make a new one:

```console
$ pwgen 32
```

<!-- 1. A hidden step -->

- [ ] Put it in the vault
"""


def read(text, name="runbook.md"):
    return drafts_in(Path(name), text)


def test_each_topic_with_steps_is_a_procedure():
    restore, rotate = read(RUNBOOK)
    assert restore.goal == "Restore a backup (Orders database)"
    assert restore.situation == "For when the café's data is lost."
    assert restore.steps == [
        "Stop the workers\n- all of them",
        "Restore:\n\n```sh\npg_restore orders.dump\n```",
        "Start the workers",
    ]
    assert restore.warnings == ["Never do this at month end.", "The dump is a day old"]
    assert rotate.steps == ["Make a new one:\n`pwgen 32`", "Put it in the vault"]


@pytest.mark.parametrize(
    "body",
    [
        "## Step 1: Build\n\n    make\n\n## Step 2 - Ship\n",
        "## 1. Build\n```\nmake\n```\n## 2. Ship\n",
        "## Steps\n### Build\n`make`\n### Ship\n## See also\n1. Other\n",
        "1) Build\n```\nmake\n```\n2) Ship\n",
        "# Procedure\n* Build\n  `make`\n* Ship\n",
    ],
)
def test_steps_are_written_in_many_ways(body):
    [draft] = read(f"Release\n=======\n{body}")
    assert (draft.goal, draft.steps) == ("Release", ["Build\n`make`", "Ship"])


def test_a_skill_is_one_procedure():
    head = "---\nname: cut-release\ndescription: Use when: a release is due\n---\n"
    [skill] = read(f"{head}## Build\nRun make.\n## Ship\n- Tag it\n- Push it\n", "x/SKILL.md")
    assert (skill.name, skill.goal) == ("cut-release", "Cut release")
    assert skill.situation == "Use when: a release is due"
    assert skill.steps == ["Build: Run make.", "Ship: Tag it", "Push it"]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_other_systems_read_the_same(tmp_path, encoding, newline):
    (file := tmp_path / "runbook.md").write_text(RUNBOOK, encoding, newline=newline)
    assert read(read_text(file)) == read(RUNBOOK)


def test_prose_is_no_procedure():
    assert read("# About\n\nWe sell tea.\n\n- green\n- black\n") == []
