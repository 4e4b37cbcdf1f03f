"""Invents the tea demonstrations: a scripted person works in the simulated kitchen."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from examples.tea.world import Kitchen

FOLDER = Path(__file__).parent / "demonstrations"
STARTS = [()] * 10 + [("full-kettle",)] * 3 + [("hot-water",)] * 2
DISTRACTIONS = ["Check the phone", "Look out of the window", "Yawn", "Stroke the cat"]


def person(kitchen: Kitchen, chance: random.Random) -> Iterator[str]:
    water = [] if kitchen.kettle_ml else ["Fill the kettle"]
    if kitchen.kettle_temperature < 90:
        water.append("Switch the kettle on")
    cup = ["Take a cup from the cupboard", "Put a tea bag in the cup"]
    while chores := [chore for chore in (water, cup) if chore]:
        yield chance.choice(chores).pop(0)
    while kitchen.kettle_on:
        yield "Wait for the kettle"
    yield "Pour the water into the cup"
    taste = chance.uniform(0.6, 0.68)
    while kitchen.darkness < taste:
        yield "Dunk the tea bag"
    yield "Remove the tea bag"


def record(path: Path, kitchen: Kitchen, chance: random.Random) -> None:
    start = kitchen.look().state
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write("# An invented demonstration: nobody was recorded.\n# Goal: Make a cup of tea\n")
        table = csv.writer(file, lineterminator="\n")
        table.writerows([["time", "action", *start], [0, "", *start.values()]])
        for action in person(kitchen, chance):
            aside = [chance.choice(DISTRACTIONS)] if chance.random() < 0.1 else []
            for done in [action, *aside]:
                readings = kitchen.do(done).state
                table.writerow([kitchen.seconds, done, *readings.values()])


if __name__ == "__main__":
    starts = random.Random(0).sample(STARTS, len(STARTS))
    for number, faults in enumerate(starts, 1):
        record(
            FOLDER / f"tea-{number:02}.csv",
            Kitchen(*faults, seed=number),
            random.Random(f"person {number}"),
        )
