"""Does the gate's bar carry over? Fits it on all sets but one, and scores `balanced` on that one.

    python benchmarks/recall_gate.py SET_DIR... [--embedder none]

Only the bar is refitted. The form of the confidence was chosen with all the sets in view.
"""

import argparse
import math
from pathlib import Path
from statistics import fmean

from recall import add, load_set, scratch_memory

from wellworn.recall import gate

BARS = [step / 200 for step in range(300)]
SMOOTHING = 2  # bars on either side, so that one lucky query does not pick the bar


def observed(folder, embedder):
    """For each query: whether it has an answer, and each near candidate's confidence and worth."""
    procedures, queries = load_set(folder)
    reach = (gate.BY_WORDS if embedder == "none" else gate.BY_MEANING).reach
    seen = []
    with scratch_memory(embedder) as memory:
        keys = add(memory, procedures)
        for row in queries:
            found = memory.recall(row["query"], explain=True, record=False).candidates
            near = [
                (each.signals["confidence"], keys[str(each.id)] in row["relevant"])
                for each in found
                if found[0].signals["score"] - each.signals["score"] <= reach
                and each.why != gate.NO_TASK
            ]
            seen.append((bool(row["relevant"]), near))
    return seen


def balanced(seen, bar):
    firsts = [
        (answerable, next((right for confidence, right in near if confidence >= bar), None))
        for answerable, near in seen
    ]
    right = fmean(first is True for answerable, first in firsts if answerable)
    return (right + fmean(first is None for answerable, first in firsts if not answerable)) / 2


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET_DIR")
    parser.add_argument("--embedder", default="default")
    arguments = parser.parse_args()
    curves = {}
    for folder in arguments.sets:
        seen = observed(folder, arguments.embedder)
        curves[folder.name] = [balanced(seen, bar) for bar in BARS]
    held_out = []
    for name, curve in curves.items():
        others = [each for other, each in curves.items() if other != name]
        best = max(
            range(SMOOTHING, len(BARS) - SMOOTHING),
            key=lambda at: math.fsum(
                value for each in others for value in each[at - SMOOTHING : at + SMOOTHING + 1]
            ),
        )
        held_out.append(curve[best])
        print(f"{name:<12}bar {BARS[best]:.3f} from the others, balanced {curve[best]:.3f}")
    print(f"{'mean':<12}{fmean(held_out):.3f}")


if __name__ == "__main__":
    main()
