"""Clients that mix recall, learn and rate, and send each request again until it is answered."""

import json
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from uuid import uuid4

MIX = {"recall": 70, "rate": 15, "learn": 10, "add": 5}
MAX_REQUESTS = 5_000  # from one client in one round
PATIENCE_SECONDS = 90
ANSWERS_LOST = 0.25
"""A crash seldom falls between a commit and its answer, so under faults clients also drop some."""


class Tally:
    def __init__(self):
        self.seconds = 0.0
        self.times = defaultdict(list)
        self.acknowledged = defaultdict(list)
        self.retries = Counter()


class Crowd:
    def __init__(self, ports, secret, queries, procedure_ids, *, keys=True):
        self.ports, self.secret, self.keys = ports, secret, keys
        self.queries, self.procedure_ids = queries, procedure_ids

    def run(self, tally, clients, seconds, *, seed, mix=MIX, lossy=False):
        started = time.monotonic()

        def work(number):
            client = Client(self, tally, number, random.Random(f"{seed} {number}"), lossy)
            client.work(mix, started + seconds)

        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(work, range(clients)))
        tally.seconds += time.monotonic() - started


class Client:
    def __init__(self, crowd, tally, number, chance, lossy):
        self.crowd, self.tally, self.chance, self.lossy = crowd, tally, chance, lossy
        self.turn, self.offers = number, []
        self.connect()

    def connect(self):
        """To the next server, as a load balancer would."""
        self.turn += 1
        port = self.crowd.ports[self.turn % len(self.crowd.ports)]
        self.connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)

    def work(self, mix, until):
        for _ in range(MAX_REQUESTS):
            if time.monotonic() > until:
                break
            [kind] = self.chance.choices([*mix], [*mix.values()])
            started, mark = time.perf_counter(), uuid4().hex
            getattr(self, kind)(mark)
            self.tally.times[kind].append(time.perf_counter() - started)
            self.tally.acknowledged[kind].append(mark)
        self.connection.close()

    def recall(self, mark):
        advice = self.post("/v1/recall", {"text": self.chance.choice(self.crowd.queries)}, mark)
        self.offers += [offer["id"] for offer in advice["procedures"] + advice["hints"]][:1]

    def rate(self, mark):
        """Half go to a procedure by its id, where a second copy would be a second vote."""
        if self.offers and self.chance.random() < 0.5:
            what = {"id": self.offers.pop()}
        else:
            what = {"of": "procedure", "id": self.chance.choice(self.crowd.procedure_ids)}
        self.write("/v1/ratings", {**what, "helped": True, "reason": mark}, mark)

    def learn(self, mark):
        module = f"tool_{self.chance.randrange(50)}"
        runs = [
            (f"python -m {module}", False, f"No module named {module}"),
            (f"pip install {module}", True, "Successfully installed"),
            (f"python -m {module}", True, "All checks passed"),
        ]
        steps = [
            {"action": "bash", "input": {"command": command}, "ok": ok, "observation": output}
            for command, ok, output in runs
        ]
        goal = self.chance.choice(self.crowd.queries)
        episode = {"goal": goal, "steps": steps, "outcome": "success", "conversation": mark}
        self.write("/v1/episodes", {"episodes": [{**episode, "id": mark}]}, mark)

    def add(self, mark):
        new = {"goal": f"Restart worker {mark}", "steps": ["systemctl restart worker"]}
        self.write("/v1/procedures", new, mark)

    def write(self, path, body, key):
        self.post(path, body, key)
        if self.lossy and self.chance.random() < ANSWERS_LOST:
            self.tally.retries["answer dropped"] += 1
            self.post(path, body, key)

    def post(self, path, body, key):
        headers = {"Authorization": f"Bearer {self.crowd.secret}"}
        headers |= {"Idempotency-Key": key} if self.crowd.keys else {}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                self.connection.request("POST", path, json.dumps(body).encode(), headers)
                response = self.connection.getresponse()
                answer = response.read()
            except (OSError, HTTPException):
                self.tally.retries["no answer"] += 1
            else:
                if response.status == 200:
                    return json.loads(answer)
                if response.status != 503:
                    raise RuntimeError(f"{path}: {response.status} {answer}")
                self.tally.retries["503"] += 1
            self.connection.close()
            self.connect()
            time.sleep(0.2)
        raise TimeoutError(f"{path} had no answer in {PATIENCE_SECONDS} seconds")
