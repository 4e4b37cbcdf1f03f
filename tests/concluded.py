"""Lessons as a learner hands them over, for tests of what happens to them afterwards."""

from uuid import UUID

from wellworn.api.memory import session_of
from wellworn.ingest import saving
from wellworn.learn.evidence import Lessons
from wellworn.lessons.typed_steps import with_commands
from wellworn.model.fix import Change, Fix
from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.model.standing import Support

ERROR = "error: Your local changes would be overwritten by merge"
GOAL = "Update the branch from main"
HARMFUL, HARMLESS = "git reset --hard origin/main", "git stash"
SOURCE = UUID(int=1)
_EVIDENCE = {
    "origin": "learned",
    "support": Support(3, 3),
    "created_at": Instant.parse("2025-01-01T00:00:00Z"),
}


def fix(command=HARMLESS, name="pull", **more):
    given = _EVIDENCE | {"source_episodes": (SOURCE,)} | more
    return Fix(derived_id("fix", name), ERROR, (Change("run", command),), "git pull", **given)


def procedure(command=HARMLESS, name="pull", **more):
    lines = (command, "make sync")
    steps = with_commands(
        ProcedureStep(order, f"Run `{line}`") for order, line in enumerate(lines, 1)
    )
    given = _EVIDENCE | {"source_episodes": [SOURCE]} | more
    return Procedure(id=derived_id("procedure", name), goal=GOAL, steps=steps, **given)


def conclude(memory, *lessons, aliases=None, key="key", erasing=False):
    """Make these all that the key supports."""
    found = Lessons(
        [each for each in lessons if isinstance(each, Procedure)],
        [each for each in lessons if isinstance(each, Fix)],
        aliases or {},
    )
    session = session_of(memory)
    with session.write() as tx:
        return saving.save(session, tx, {key: found}, erasing=erasing)


class Kind:
    """Procedures or fixes, behind the same calls."""

    def __init__(self, memory, name):
        self.memory, self.is_fix = memory, name == "fix"
        self.make = fix if self.is_fix else procedure
        self.group = memory.fixes if self.is_fix else memory.procedures
        self.id = self.make().id

    def learn(self, command=HARMLESS, **more):
        conclude(self.memory, self.make(command, **more))
        return self.get()

    def get(self):
        return self.group.get(self.id)

    def edit(self, command):
        text = f"Run `{command}`"
        return self.group.edit(self.id, **({"remedy": text} if self.is_fix else {"steps": [text]}))

    def write(self, text):
        if self.is_fix:
            return self.group.add("would be overwritten", text)
        return self.group.add("Bring the branch up to date", [text])

    def advice(self):
        if self.is_fix:
            return "\n".join(offer.text for offer in self.group.find(ERROR, command="git pull"))
        return self.memory.recall(GOAL).text
