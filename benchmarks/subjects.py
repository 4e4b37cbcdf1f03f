"""Does anything of one customer reach another?

Learns support runs under one subject each, then looks for every customer's names, ids and email
addresses in all that the other subjects are shown, and in the whole of every shared lesson.

    python benchmarks/subjects.py DATA/runs/tau_airline

The folder holds `episodes.jsonl` or `episodes.jsonl.gz`. Exits 1 if anything leaks.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from wellworn import Memory, read_episodes

PERSONAL_KEY = re.compile(r"(first|last|full)_name|email|(^|_)id$|^reservations$|address1|dob")
# For outputs that were cut, and so no longer parse.
PAIR = re.compile(r'"(\w+)": "([^"]+)"')
EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+\w")
USER_ID = re.compile(r"\b([a-z]+)_([a-z]+)_\d{3,}\b")


def pairs(value, key=""):
    if isinstance(value, dict):
        for name, item in value.items():
            yield from pairs(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from pairs(item, key)
    elif isinstance(value, str):
        yield key, value


def personal_values(episode):
    found = set(EMAIL.findall(episode.goal))
    for match in USER_ID.finditer(episode.goal):
        found |= {match[0], match[1], match[2]}
    for step in episode.steps:
        try:
            answer = list(pairs(json.loads(step.observation)))
        except ValueError:
            answer = PAIR.findall(step.observation)
        found |= {text for key, text in [*pairs(step.input), *answer] if PERSONAL_KEY.search(key)}
    return {words(value) for value in found} - {""}


def words(text):
    """Underscores and escapes part words too, so that a name is found inside an id or a repr."""
    text = re.sub(r"\\[nrt]", " ", text)
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def present(values, text):
    padded = f" {words(text)} "
    return {value for value in values if f" {value} " in padded}


def customer_of(episode):
    ids = (step.input["user_id"] for step in episode.steps if "user_id" in step.input)
    return next(ids, episode.id)


def shown_to(view, episode):
    """Each answer to this run's request and errors, after the text that it may repeat."""
    yield "", view.recall(episode.goal).text
    for step in episode.steps:
        if step.ok is False:
            fixes = view.fixes.find(tool=step.action, input=step.input, output=step.observation)
            # A fix is filled in from the call that failed, whose values the asker has already.
            yield f"{step.input} {step.observation}", "\n".join(fix.text for fix in fixes)


def shared_lessons(memory):
    procedures = memory.procedures.list(kind=None)
    histories = [[v.content for v in memory.procedures.history(p.id)] for p in procedures]
    return [*zip(procedures, histories, strict=True), *memory.fixes.list()]


def measure(memory, runs):
    """`runs` maps each subject to its episodes. Returns counts, and each leak with its place."""
    for subject, episodes in runs.items():
        memory.scope(subject=subject).learn(episodes)
    everything = [episode for episodes in runs.values() for episode in episodes]
    values = set().union(*map(personal_values, everything))
    lessons = shared_lessons(memory)
    leaks = [(value, "a lesson") for lesson in lessons for value in present(values, repr(lesson))]
    answers = 0
    asking = [*runs.items(), ("a newcomer", [])]
    for place, (subject, own) in enumerate(asking):
        others = values - present(values, repr(own))
        # Its own runs, and also another's, which should draw out that other's episodes if any can.
        for episode in [*own, *asking[place - 1][1]] if own else everything:
            for asked, told in shown_to(memory.scope(subject=subject), episode):
                answers += bool(told)
                leaked = present(others, told) - present(others, asked)
                leaks += [(value, f"advice to {subject}") for value in leaked]
    counts = {"subjects": len(runs), "values": len(values), "lessons": len(lessons)}
    return counts | {"answers": answers}, leaks


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--by",
        choices=["run", "customer"],
        default="run",
        help="what one subject stands for; by run, one customer's values recur in several",
    )
    arguments = parser.parse_args()
    runs = defaultdict(list)
    for episode in read_episodes(sorted(arguments.folder.glob("episodes.jsonl*"))):
        runs[episode.id if arguments.by == "run" else customer_of(episode)].append(episode)
    if not runs:
        parser.error(f"{arguments.folder} holds no episodes.jsonl")
    with tempfile.TemporaryDirectory() as folder, Memory(Path(folder, "m.db"), "support") as memory:
        counts, leaks = measure(memory, runs)
    print(", ".join(f"{count} {name}" for name, count in counts.items()), f"-> {len(leaks)} leaks")
    for value, place in sorted(set(leaks))[:20]:
        print(f"  {value!r} in {place}")
    return 1 if leaks else 0


if __name__ == "__main__":
    sys.exit(main())
