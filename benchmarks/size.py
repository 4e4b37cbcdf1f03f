"""How the cost of reading and learning grows with the input, which is invented.

python benchmarks/size.py [CASE...]     CPU time for ten times the input; fails above 12 times
python benchmarks/size.py --memory 500  peak memory of `wellworn learn` on so many megabytes
"""

import argparse
import gc
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from uuid import uuid4

import size_inputs as inputs

from wellworn import Memory, load_graph, read_episodes
from wellworn.formats import archive
from wellworn.formats.episodes import read_file
from wellworn.formats.skills.files import read_text
from wellworn.formats.skills.reading import drafts_in
from wellworn.settings import load_settings

GROWTH, MAX_TIMES, MAX_MEGABYTES = 10, 12, 500
REPEATS, ENOUGH_SECONDS = 3, 8
SAMPLE_TASKS = 300


def read(path):
    assert sum(1 for _ in read_file(path, sys.exit))


def learn(path):
    with Memory(path.with_name(f"{uuid4()}.db"), project="shop", embedder="none") as memory:
        report = memory.learn(path)
    assert report.episodes and not report.skipped


def read_markdown(path):
    assert drafts_in(path, read_text(path))


def read_export(path):
    assert sum(1 for _ in archive.read(path))


def read_settings(path):
    assert load_settings(path.parent).exclude_paths


CASES = {
    "claude-code": (inputs.claude_code, "runs.jsonl", 100, read),
    "codex": (inputs.codex, "runs.jsonl", 100, read),
    "gemini-cli": (inputs.gemini_cli, "runs.jsonl", 100, read),
    "messages": (inputs.messages, "runs.jsonl", 100, read),
    "mini-swe-agent": (inputs.mini_swe_agent, "run.json", 100, read),
    "episodes": (inputs.episodes, "runs.jsonl", 100, read),
    "one-episode": (inputs.one_episode, "runs.jsonl", 100, read),
    "timeline": (inputs.timeline, "sorting.csv", 2000, read_episodes),
    "graph-yaml": (inputs.graph_yaml, "graph.yaml", 1000, load_graph),
    "graph-json": (inputs.graph_json, "graph.json", 1000, load_graph),
    "markdown": (inputs.runbook, "runbook.md", 1200, read_markdown),
    "settings": (inputs.settings, ".wellworn.toml", 3000, read_settings),
    "export": (inputs.export, "export.jsonl", 20_000, read_export),
    "learn-conversation": (inputs.claude_code, "runs.jsonl", 100, learn),
    "learn-one-task": (inputs.claude_code_with_one_task, "runs.jsonl", 100, learn),
    "learn-episodes": (inputs.episodes, "runs.jsonl", 100, learn),
    "learn-one-episode": (inputs.one_episode, "runs.jsonl", 100, learn),
}


def cpu_seconds(work, path):
    """In a process of its own, so that it finds no cache filled by an earlier run on this input."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(_timed, (work, path))


def _timed(work, path):
    gc.collect()
    start = time.process_time()
    work(path)
    return time.process_time() - start


def growth(case):
    write, name, count, work = CASES[case]
    with tempfile.TemporaryDirectory() as scratch:
        paths = tiny, small, large = [Path(scratch, size, name) for size in "abc"]
        for path, size in zip(paths, (3, count, GROWTH * count), strict=True):
            path.parent.mkdir()
            write(path, size)
        work(tiny)  # imports would flatter the ratio
        times = []
        while len(times) < REPEATS or sum(map(sum, times)) < ENOUGH_SECONDS:
            times.append([cpu_seconds(work, path) for path in (small, large)])
        megabytes = [path.stat().st_size / 1e6 for path in (small, large)]
    # Pair by pair, so that a busy spell of the machine falls on both sizes.
    slow = median(large for _, large in times)
    ratio = median(large / small for small, large in times) * GROWTH / (megabytes[1] / megabytes[0])
    print(f"{case:<20}{megabytes[1]:7.1f} MB {slow:6.2f} s {ratio:5.1f}x", flush=True)
    return ratio <= MAX_TIMES


def peak_memory(megabytes):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "transcript.jsonl")
        inputs.claude_code(path, SAMPLE_TASKS)
        inputs.claude_code(path, int(1.02 * SAMPLE_TASKS * megabytes * 1e6 / path.stat().st_size))
        where = ["--store", path.with_name("memory.db"), "--project", "shop"]
        subprocess.run([sys.executable, "-m", "wellworn", *where, "learn", path], check=True)
        size = path.stat().st_size / 1e6
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"{size:.0f} MB learned in {used.ru_utime + used.ru_stime:.0f} s; peak {peak:.0f} MB")
    return peak < MAX_MEGABYTES


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--memory", type=int, metavar="MEGABYTES")
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"no such case: {', '.join(unknown)}")
    if options.memory:
        held = [peak_memory(options.memory)]
    else:
        held = [growth(case) for case in options.cases or CASES]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
