"""Keep what this release writes, for every later one to open: `python -m tests.released.make NAME`

Run it once for a release that adds a migration. Never run it for one that is out.
"""

import gzip
import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.released.sample import PROJECT, write_sample
from wellworn import Memory
from wellworn.store import migrate


def migration_digests():
    """As text, so that a checkout's line endings make no difference."""
    return {
        path.name: hashlib.sha256(path.read_text("utf-8").encode()).hexdigest()
        for path in sorted(migrate.FOLDER.glob("*.sql"))
    }


def make(kept, scratch):
    store, folder = scratch / "memory.db", scratch / "shop"
    write_sample(store, folder)
    kept.mkdir(exist_ok=True)
    with Memory(store, PROJECT, folder=scratch, embedder="none") as memory:
        memory.export(kept / "export.jsonl")
    (kept / "export.jsonl").chmod(0o644)
    written = store.read_bytes()
    if any(os.fsencode(path) in written for path in (scratch, Path.cwd())):
        sys.exit("the store holds a path of this machine")
    (kept / "memory.db.gz").write_bytes(gzip.compress(written, mtime=0))
    shutil.copyfile(folder / "transcript.jsonl", kept / "transcript.jsonl")
    digests = "".join(f"{digest}  {name}\n" for name, digest in migration_digests().items())
    (kept / "migrations.sha256").write_text(digests, "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        for variable in [each for each in os.environ if each.startswith(("WELLWORN_", "XDG_"))]:
            del os.environ[variable]
        os.environ |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], name)
        make(Path(__file__).with_name(sys.argv[1]), Path(name))
