"""What reading and redacting cost, against parsing the same JSON, and how they scale.

python benchmarks/reading.py FOLDER...    runs in JSON Lines, plain or gzip
python benchmarks/reading.py --scale 500  an invented transcript of 50 MB, then of 500 MB
"""

import argparse
import gzip
import json
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from wellworn.formats.episodes import read_file
from wellworn.model.codec import to_data
from wellworn.text.redaction import Redactor

REPEATS = 5
STEPS_A_TASK = 20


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


def invented_records():
    chance = random.Random(0)
    for step in range(sys.maxsize):
        if step % STEPS_A_TASK == 0:
            yield "user", f"Fix the test of module {step}"
        call = {"command": f"pytest tests/test_{step}.py"}
        yield (
            "assistant",
            [{"type": "tool_use", "id": f"{step:020}", "name": "Bash", "input": call}],
        )
        output = "".join(f"tests/test_{chance.random()}.py passed\n" for _ in range(100))
        yield "user", [{"type": "tool_result", "tool_use_id": f"{step:020}", "content": output}]


def scale(megabytes):
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript.jsonl")
        for size in (megabytes / 10, megabytes):
            with path.open("w") as file:
                for number, (kind, content) in enumerate(invented_records()):
                    record = {"type": kind, "uuid": str(number), "message": {"content": content}}
                    file.write(json.dumps(record) + "\n")
                    if number % 100 == 0 and file.tell() > size * 1e6:
                        break
            costs.append(cpu_seconds(lambda: sum(1 for _ in read_file(path, print))))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"ten times the input: {costs[1] / costs[0]:.1f}x the time; peak {peak_megabytes:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--scale", type=int, metavar="MEGABYTES")
    options = parser.parse_args()
    for each in options.folders:
        compare(each)
    if options.scale:
        scale(options.scale)
