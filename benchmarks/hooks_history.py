"""The hooks on a project's real conversations, against a store that was learned from them.

Each sampled conversation gets a new MCP server, and is run once with it and once without, on two
copies of the store. The server's first event of a kind loads what that needs, and has its own row.
A start comes before the server is up, and after the end of an earlier conversation's turn.
"""

import shutil
import sys
from collections import defaultdict
from statistics import fmean, median

from hooks_processes import (
    INTERRUPTED,
    SERVED,
    TARGETS,
    Server,
    bare,
    end_turn,
    hook,
    timed,
    untagged,
)
from replay_history import Prompt, conversations

import wellworn
from wellworn.api.memory import session_of
from wellworn.formats.conversation.boilerplate import users_words
from wellworn.store import briefs
from wellworn.text.smalltalk import is_small_talk

PROJECT = "measured"
START = {"hook_event_name": "SessionStart", "source": "startup"}
READYING = """
import pathlib, sys, time, wellworn
from wellworn.conversation import HookAdvisor
from wellworn.model.injection import Conversation
store, project, folder = sys.argv[1:]
memory = wellworn.Memory(store, project, folder=folder, embedder="none")
advisor = HookAdvisor(memory, Conversation("claude-code", ""), pathlib.Path(folder))
advisor.end_turn([]), advisor.sign_cues()
before = time.process_time()
advisor.prepare_brief()
print(time.process_time() - before)
"""
MAX_OF_A_KIND = 12  # in one conversation


def events_of(conversation):
    """Kinds and events. Prompts such as "yes" cost little, and are left out."""
    found = []
    for each in conversation.events:
        if isinstance(each, Prompt):
            if is_small_talk(each.text) or not users_words(each.text):
                continue
            kind, event = "a prompt", {"hook_event_name": "UserPromptSubmit", "prompt": each.text}
        elif each.command and each.ran and each.reported_failure:
            call = {"tool_name": each.tool, "tool_input": each.input, "error": each.output}
            kind, event = "a failed command", {"hook_event_name": "PostToolUseFailure", **call}
        else:
            continue
        if sum(kind == other for other, _ in found) < MAX_OF_A_KIND:
            found.append((kind, event))
    return found


class Measurement:
    def __init__(self, home, learned):
        self.folder = home / "shop"
        self.stores = [shutil.copy(learned, home / name) for name in ("served.db", "alone.db")]
        self.served, self.alone = (["--store", each, "--project", PROJECT] for each in self.stores)
        self.bare, self.times = [], defaultdict(lambda: ([], []))
        self.answered = self.like_recall = 0

    def start(self, name, transcript):
        """Its CPU seconds. It must say what a start says that works the brief out."""
        arguments, place = ["claude-code", *self.alone], {"cwd": str(self.folder)}
        self.write()
        slow, worked_out = hook(arguments, {**START, **place, "session_id": f"{name}-slow"})
        self.write()
        end_turn(arguments, {**place, "session_id": "earlier", "transcript_path": str(transcript)})
        self.bare.append(bare())
        quick, said = hook(arguments, {**START, **place, "session_id": f"{name}-quick"})
        if not said or untagged(said) != untagged(worked_out):
            sys.exit(f"the ready brief was\n{said}\nand the one worked out\n{worked_out}")
        self.times["a start"][1].append(quick)
        self.times["the first start after another write"][1].append(slow)
        self.times["the learner's readying the brief"][1].append(self.readying())
        return quick

    def write(self):
        """As `wellworn forget` or `learn` would."""
        with wellworn.Memory(self.stores[1], PROJECT) as memory, session_of(memory).write() as tx:
            briefs.outdate(tx, PROJECT)

    def readying(self):
        """The CPU seconds that it adds to a new process which, like the learner, has learned."""
        command = [sys.executable, "-c", READYING, self.stores[1], PROJECT, self.folder]
        return float(timed(command)[1])

    def live(self, name, transcript, events):
        start = self.start(name, transcript)
        for arguments in (self.served, self.alone):
            hook(
                ["claude-code", *arguments], {**START, "cwd": str(self.folder), "session_id": name}
            )
        server, met = Server(self.folder, self.served), set()
        self.times["listing the MCP tools"][0].append(server.listing)
        whole = [start + server.cpu(), start]
        for kind, event in events:
            row = kind if kind in met else f"a new server's first {kind[2:]}"
            whole = [*map(sum, zip(whole, self.both(row, event, name, server), strict=True))]
            met.add(kind)
        for own, seconds in zip(self.times["a conversation, server included"], whole, strict=True):
            own.append(seconds)
        for number, (kind, event) in enumerate(events):
            if kind == "a prompt":
                self.compare_with_recall(event, f"{name}-{number}", server)
        server.end()

    def both(self, row, event, name, server):
        event = {**event, "cwd": str(self.folder), "session_id": name}
        self.bare.append(bare())
        served, said = hook(["claude-code", *self.served], event, server)
        alone, said_alone = hook(["claude-code", *self.alone], event)
        if name not in INTERRUPTED and untagged(said) != untagged(said_alone):
            sys.exit(f"with the server the hook said\n{said}\nand without\n{said_alone}")
        for own, seconds in zip(self.times[row], (served, alone), strict=True):
            own.append(seconds)
        return served, alone

    def compare_with_recall(self, event, name, server):
        """In a conversation of its own, where nothing has been said yet."""
        event = {**event, "cwd": str(self.folder), "session_id": name}
        with wellworn.Memory(self.stores[0], PROJECT, folder=self.folder) as memory:
            recalled = memory.recall(users_words(event["prompt"]), record=False).text
        _, said = hook(["claude-code", *self.served], event, server)
        if name in INTERRUPTED:
            return
        if untagged(said) != untagged(recalled):
            sys.exit(f"the hook said\n{said}\nand recall\n{recalled}")
        self.like_recall += 1
        self.answered += bool(said)


def measure(transcripts, home, sampled, learned=None):
    """Prints the table, and returns whether a target was missed."""
    history = conversations(transcripts)
    if learned is None:
        with wellworn.Memory(learned := home / "learned.db", PROJECT) as memory:
            memory.learn([each.path for each in history])
    found = Measurement(home, learned)
    for each in history[:: max(1, len(history) // sampled)][:sampled]:
        found.live(f"again-{each.path.name[:8]}", each.path, events_of(each))
    unit, missed = median(found.bare), False
    print(f"python -c pass: {unit * 1000:.1f} ms of CPU. Times that, as median and mean:")
    print(f"{'':<38}{'count':>6}{'with the server':>16}{'without':>14}{'target':>8}")
    for row in sorted(found.times, key=lambda row: (row not in TARGETS, row)):
        served, alone = (
            f"{median(own) / unit:7.1f}{fmean(own) / unit:7.1f}" if own else ""
            for own in found.times[row]
        )
        count, target = max(map(len, found.times[row])), TARGETS.get(row, "")
        print(f"{row:<38}{count:6}{served:>16}{alone:>14}{target:>8}")
        missed |= bool(target) and median(found.times[row][row not in SERVED]) / unit > target
    print(
        f"All {found.like_recall} prompts got what recall gives, {found.answered} of them advice."
    )
    if INTERRUPTED:
        print(f"{len(INTERRUPTED)} conversations were not compared to their end: a hook was late.")
    return missed
