"""A simulated kitchen: water heats and cools, tea darkens, and every sensor is noisy."""

import math
import random

from examples.world import Sight

FAULTS = {
    "hot-water": "the kettle is full and has just boiled",
    "full-kettle": "the kettle is full and cold",
    "slow-kettle": "the kettle has a third of its power",
    "weak-tea": "the tea darkens at half the usual rate",
    "loose-thermometer": "a third of the kettle's temperature readings are missing",
    "cup-ready": "someone else put out a cup with a tea bag",
    "midway": "someone else got as far as pouring the water",
}
ROOM_TEMPERATURE = 21.0
LEAST_BREWING_TEMPERATURE = 85.0
RIGHT_DARKNESS = (0.55, 0.85)


class Kitchen:
    def __init__(self, *faults: str, seed: int = 0) -> None:
        self._faults, self._chance = set(faults), random.Random(seed)
        vary = self._chance.uniform
        self.seconds = 0
        self.kettle_ml = 600.0 if self._faults & {"hot-water", "full-kettle"} else 0.0
        self.kettle_temperature = 99.0 if "hot-water" in faults else vary(12, 22)
        self.kettle_on = False
        self.cup_out = self.bag_in = bool(self._faults & {"cup-ready", "midway"})
        self.cup_ml = self.darkness = self.poured_at = 0.0
        self._degrees_a_second = vary(0.55, 0.8) / (3 if "slow-kettle" in faults else 1)
        self._brewing_seconds = vary(110, 190) * (2 if "weak-tea" in faults else 1)
        self._humidity, self._battery = vary(35, 60), vary(30, 95)
        if "midway" in faults:
            self.kettle_ml, self.kettle_temperature = 350.0, 97.0
            self.cup_ml, self.poured_at = 250.0, 98.0

    def look(self) -> Sight:
        noise = self._chance.gauss
        state = {
            "kettle.level": max(0, round(self.kettle_ml + noise(0, 8))),
            "kettle.temperature": round(self.kettle_temperature + noise(0, 0.8), 1),
            "kettle.on": self.kettle_on,
            "cup.on_counter": self.cup_out,
            "cup.has_bag": self.bag_in,
            "cup.level": max(0, round(self.cup_ml + noise(0, 4))),
            "cup.darkness": max(0, round(self.darkness + noise(0, 0.015), 2)),
            "room.temperature": round(ROOM_TEMPERATURE + noise(0, 0.4), 1),
            "room.humidity": round(self._humidity + noise(0, 1.5)),
            "street.noise": round(noise(48, 6)),
            "phone.battery": round(self._battery - self.seconds / 200),
        }
        if "loose-thermometer" in self._faults and self._chance.random() < 1 / 3:
            del state["kettle.temperature"]
        return Sight(state=state)

    def do(self, action: str) -> Sight:
        ok = self._apply(action.lower())
        slow = any(word in action.lower() for word in ("wait", "dunk"))
        self.pass_time(self._chance.randint(15, 25) if slow else self._chance.randint(3, 9))
        return Sight(state=self.look().state, ok=ok)

    def pass_time(self, seconds: int) -> None:
        self.seconds += seconds
        if self.kettle_on:
            self.kettle_temperature += self._degrees_a_second * seconds
            if self.kettle_temperature >= 100:
                self.kettle_temperature, self.kettle_on = 100.0, False
        else:
            cooling = 1 - math.exp(-seconds / 2400)
            self.kettle_temperature -= (self.kettle_temperature - ROOM_TEMPERATURE) * cooling
        if self.bag_in and self.cup_ml:
            strength = (self.poured_at / 100) ** 3
            rate = 1 - math.exp(-seconds * strength / self._brewing_seconds)
            self.darkness += (1 - self.darkness) * rate

    def succeeded(self) -> bool:
        weakest, strongest = RIGHT_DARKNESS
        brewed = self.poured_at >= LEAST_BREWING_TEMPERATURE
        return brewed and weakest <= self.darkness <= strongest and not self.bag_in

    def _apply(self, action: str) -> bool:
        if action.startswith("fill"):
            self.kettle_ml, self.kettle_temperature = self._chance.uniform(520, 750), 15.0
        elif action.startswith("switch"):
            self.kettle_on = self.kettle_ml > 0
            return self.kettle_on
        elif action.startswith("take a cup"):
            self.cup_out = True
        elif action.startswith("put a tea bag"):
            self.bag_in = self.cup_out
            return self.bag_in
        elif action.startswith("pour"):
            return self._pour()
        elif action.startswith("dunk"):
            return self.bag_in and self.cup_ml > 0
        elif action.startswith("remove"):
            was_in, self.bag_in = self.bag_in, False
            return was_in
        return True

    def _pour(self) -> bool:
        if not self.cup_out or self.cup_ml or self.kettle_ml < 300:
            return False
        self.cup_ml, self.poured_at = self._chance.uniform(230, 270), self.kettle_temperature
        self.kettle_ml -= self.cup_ml
        return True
