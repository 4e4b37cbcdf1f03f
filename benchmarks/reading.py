"""What reading and redacting cost, against parsing the same JSON.

python benchmarks/reading.py FOLDER...    runs in JSON Lines, plain or gzip
"""

import argparse
import gzip
import json
import time
from pathlib import Path

from wellworn.formats.episodes import read_file
from wellworn.model.codec import to_data
from wellworn.redaction import Redactor

REPEATS = 5


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def lines_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return file.readlines()


def compare(folder):
    files = sorted(folder.glob("*.jsonl*"))
    lines = [line for path in files for line in lines_of(path)]

    def read():
        return [episode for path in files for episode in read_file(path, print)]

    episodes = to_data(read())
    works = (
        lambda: all(json.loads(line) is not None for line in lines),
        read,
        lambda: Redactor().data(episodes),
    )
    parsing, reading, redacting = (min(cpu_seconds(work) for _ in range(REPEATS)) for work in works)
    print(
        f"{folder.name}: {sum(map(len, lines)) / 1e6:.1f} MB, {len(episodes)} episodes; "
        f"reading {reading / parsing:.1f}x json.loads, redacting {redacting / parsing:.1f}x"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    for each in parser.parse_args().folders:
        compare(each)
