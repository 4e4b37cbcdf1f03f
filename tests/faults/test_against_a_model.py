"""Random sequences of calls, checked against dicts that say what each call should have done."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support import exported, rounds
from wellworn import Memory, NotFoundError

goals = st.sampled_from(["Rotate the certificate", "Bake sourdough bread", "运行数据库迁移"])
steps = st.lists(st.sampled_from(["one", "two", "trois é"]), min_size=1, max_size=2)
subjects = st.sampled_from([None, "alice", "bob"])
keys = st.sampled_from(["plan", "city"])
values = st.one_of(st.integers(-5, 5), st.sampled_from(["pro", "free"]))
picks = st.integers(0, 99)


@dataclass
class Expected:
    goal: str
    versions: list
    retired: bool = False
    votes: dict = field(default_factory=dict)


class MemoryMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.stores = Path(self.scratch.name), 0
        self.memory = self.opened()
        self.procedures, self.facts, self.episodes, self.tasks = {}, {}, {}, {}

    def opened(self):
        return Memory(self.folder / f"{self.stores}.db", project="shop")

    def teardown(self):
        self.memory.close()
        self.scratch.cleanup()

    def picked(self, pick):
        return list(self.procedures.items())[pick % len(self.procedures)]

    @rule(goal=goals, steps=steps)
    def add(self, goal, steps):
        twins = [i for i, e in self.procedures.items() if (e.goal, e.versions[-1]) == (goal, steps)]
        added = self.memory.procedures.add(goal, steps)
        assert added.id in twins if twins else added.id not in self.procedures
        self.procedures.setdefault(added.id, Expected(goal, [steps])).retired = False

    @precondition(lambda self: self.procedures)
    @rule(pick=picks, steps=steps)
    def edit(self, pick, steps):
        id, expected = self.picked(pick)
        self.memory.procedures.edit(id, steps=steps)
        expected.versions += [steps] if steps != expected.versions[-1] else []

    @precondition(lambda self: self.procedures)
    @rule(pick=picks, version=picks)
    def restore(self, pick, version):
        id, expected = self.picked(pick)
        old = expected.versions[version := version % len(expected.versions)]
        self.memory.procedures.restore(id, version + 1)
        expected.versions += [old] if old != expected.versions[-1] else []

    @precondition(lambda self: self.procedures)
    @rule(pick=picks, retired=st.booleans())
    def retire_or_revive(self, pick, retired):
        id, expected = self.picked(pick)
        (self.memory.procedures.retire if retired else self.memory.procedures.revive)(id)
        expected.retired = retired

    @precondition(lambda self: self.procedures)
    @rule(pick=picks)
    def forget(self, pick):
        id, _ = self.picked(pick)
        self.memory.procedures.forget(id)
        del self.procedures[id]
        with pytest.raises(NotFoundError):
            self.memory.procedures.get(id)

    @rule(goal=goals, subject=subjects, verdicts=st.lists(st.booleans(), max_size=2))
    def recall_and_rate(self, goal, subject, verdicts):
        view = self.memory.scope(subject=subject)
        advice = view.recall(goal)
        for offer in [*advice.procedures, *advice.hints, *advice.cautions]:
            expected = self.procedures[offer.procedure.id]
            assert expected.goal == goal and not expected.retired
        for offer in advice.procedures[:1]:
            for helped in verdicts:
                view.rate(offer.id, helped)
                self.procedures[offer.procedure.id].votes[offer.id] = helped

    @rule(subject=subjects, key=keys, value=values)
    def learn_fact(self, subject, key, value):
        self.memory.scope(subject=subject).learn_fact(key, value)
        history = self.facts.setdefault((subject, key), [])
        history += [value] if history[-1:] != [value] else []

    @rule(subject=subjects)
    def record_episode(self, subject):
        episode = self.memory.scope(subject=subject).record_episode("A parcel was late", "Sent")
        self.episodes[episode.uuid] = subject

    @rule(subject=subjects, key=keys, action=st.sampled_from(["Ask Ada", "Call the bank"]))
    def work_on_a_task(self, subject, key, action):
        task = self.memory.scope(subject=subject).tasks.open("Refund", key=key, recall=False)
        task.working.add_next_action(action)
        self.tasks.setdefault((subject, key), set()).add(action)

    @precondition(lambda self: self.tasks)
    @rule(pick=picks)
    def close_a_task(self, pick):
        subject, key = list(self.tasks)[pick % len(self.tasks)]
        task = self.memory.scope(subject=subject).tasks.by_key(key)
        self.episodes[task.close("success").episode.uuid] = subject
        del self.tasks[subject, key]

    @rule(dry_run=st.booleans())
    def forget_by_text(self, dry_run):
        self.memory.forget(text="FREE", dry_run=dry_run)
        self.memory.forget(text="sourdough", dry_run=dry_run)
        if not dry_run:
            self.facts = {key: held for key, held in self.facts.items() if "free" not in held}
            self.procedures = {
                i: e for i, e in self.procedures.items() if "sourdough" not in e.goal
            }

    @rule(subject=st.sampled_from(["alice", "bob"]))
    def erase_subject(self, subject):
        self.memory.subjects.forget(subject)
        self.facts = {key: history for key, history in self.facts.items() if key[0] != subject}
        self.episodes = {id: whose for id, whose in self.episodes.items() if whose != subject}
        self.tasks = {key: actions for key, actions in self.tasks.items() if key[0] != subject}

    @rule()
    def reopen(self):
        self.memory.close()
        self.memory = self.opened()

    @rule()
    def move_by_export_and_import(self):
        before = exported(self.memory, self.folder)
        self.memory.export(self.folder / "export.jsonl")
        self.stores += 1
        self.reopen()
        self.memory.load(self.folder / "export.jsonl")
        assert exported(self.memory, self.folder) == before

    @invariant()
    def procedures_agree(self):
        procedures = self.memory.procedures
        held = procedures.list(kind=None) + procedures.list(kind=None, retired=True)
        assert {procedure.id for procedure in held} == set(self.procedures)
        for procedure in held:
            expected, standing = self.procedures[procedure.id], procedure.standing
            history = [
                [s.action for s in v.content.steps] for v in procedures.history(procedure.id)
            ]
            assert history == expected.versions
            assert (procedure.status == "retired") == expected.retired
            votes = list(expected.votes.values())
            assert (standing.helped, standing.failed) == (votes.count(True), votes.count(False))

    @invariant()
    def each_subject_sees_its_own(self):
        for subject in (None, "alice", "bob"):
            view = self.memory.scope(subject=subject)
            for key in ("plan", "city"):
                history = [fact.value for fact in view.facts.history(key)]
                assert history == self.facts.get((subject, key), [])
            own = {id for id, whose in self.episodes.items() if whose == subject}
            assert {episode.uuid for episode in view.episodes.list()} == own
            open_tasks = {(subject, t.key): set(t.working.next_actions) for t in view.tasks.list()}
            assert open_tasks == {
                key: to_do for key, to_do in self.tasks.items() if key[0] == subject
            }


TestMemory = MemoryMachine.TestCase
TestMemory.settings = settings(
    max_examples=rounds(8, 400),
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
