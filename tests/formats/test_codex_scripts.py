"""Codex's rollouts without items: scripts, rollbacks, its own reviewer, and compression."""

import json
import sys
from itertools import count

import pytest

from tests.formats.transcripts import lines, read
from wellworn import read_episodes
from wellworn.formats.clients.javascript import TooComplexError, tool_calls
from wellworn.text.frame import STOPPED, frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_serial = count()


def row(kind, **payload):
    return [{"timestamp": "2026-03-01T08:00:00Z", "type": kind, "payload": payload}]


def asked(words="Ship the cart", **header):
    opening = row("session_meta", id="s", cwd="/home/dev/shop", **header)
    return opening + row("event_msg", type="user_message", message=words)


def call(name, given, answer, between=()):
    call_id = f"call_{next(_serial):020}"
    return [
        *row("response_item", type="custom_tool_call", name=name, call_id=call_id, input=given),
        *between,
        *row("response_item", type="custom_tool_call_output", call_id=call_id, output=answer),
    ]


def script(source, *printed, state="completed", name="exec", between=()):
    parts = [f"Script {state}\nWall time 0.1 seconds\nOutput:\n", *printed]
    return call(name, source, [{"type": "input_text", "text": part} for part in parts], between)


def answer(output, **more):
    return json.dumps({"chunk_id": "1", "output": output, **more})


MAKE = 'text(await tools.exec_command({cmd: "make"}));'
BOTH = 'for (const cmd of ["make", "make test"]) text(await tools.exec_command({cmd}));'
HEADED = "Exit code: {}\nWall time: 1 seconds\nOutput:\n{}"


@pytest.mark.parametrize(
    ("source", "commands"),
    [
        (r"""tools.run({"cmd":'echo \'a\'\n\u00e9\ud83d\ude00', n: 1,})""", ["echo 'a'\né😀"]),
        ('const d = "src"; tools.run({cmd: `ls ${d}/\\${x}` + " -l"})', ["ls src/${x} -l"]),
        ('tools.run({cmd: ["a", "b",].join(" && ")})', ["a && b"]),
        (r"tools.run({cmd: String.raw`rg '\d'`})", [r"rg '\d'"]),
        ('// tools.run({cmd: "a"})\ntext("tools.run({cmd: 1})")', []),
        ('Promise.all(["a", "b"].map(async (cmd) => tools.run({cmd})))', ["a", "b"]),
        ('let l = [{c: "a"}, {c: "b"}]; l.map(x => tools.run({cmd: x.c}))', ["a", "b"]),
        ('for (const [n, c] of [["x", "a"], ["y", "b"]]) { tools.run({cmd: c}) }', ["a", "b"]),
        ('let c = "a"; c += " b"; const o = {cmd: c}; tools.run(o)', ["a b"]),
        ('const r = await tools.run({cmd: "a"}); tools.run({cmd: `b ${r.output}`})', ["a", None]),
        ('const c = "a"; for (const c of load()) tools.run({cmd: c})', [None]),
        ('tools.run({cmd: "a b".replace("a", "c")}); tools.run({cmd: "a" ? x : y})', [None, None]),
    ],
)
def test_the_commands_in_a_script(source, commands):
    assert [given["cmd"] for _, given in tool_calls(source)] == commands


@pytest.mark.parametrize(
    "source",
    [
        'let a = "x";' + "a = a + a;" * 60,
        "const l = [1,2,3,4,5,6,7,8,9];" + "for (const x of l) {" * 12 + "f()" + "}" * 12,
        "tools.run(" + "[" * 5000 + "]" * 5000 + ")",
    ],
    ids=["doubling", "loops", "depth"],
)
def test_a_script_cannot_cost_without_bound(source):
    with pytest.raises(TooComplexError):
        tool_calls(source)


@pytest.mark.parametrize(
    ("records", "steps"),
    [
        (script(MAKE, answer("no rule", exit_code=2)), [("make", 2, "no rule")]),
        (script(MAKE, "built"), [("make", None, "built")]),
        (script(MAKE + " text(`exit=${r.exit_code}`)", "exit=2"), [("make", 2, "exit=2")]),
        (
            script(BOTH, f"[{answer('a', exit_code=0)}, {answer('b', exit_code=1)}]"),
            [("make", 0, "a"), ("make test", 1, "b")],
        ),
        (
            script(BOTH, HEADED.format(0, "a\n") + HEADED.format(1, "b")),
            [("make", 0, "a\n"), ("make test", 1, "b")],
        ),
        (script(BOTH, "a", "b"), [("make", None, "a"), ("make test", None, "b")]),
        (script(BOTH, answer("b", exit_code=1)), [("make", None, ""), ("make test", None, "")]),
        (
            script(MAKE, "Script error:\n" + HEADED.format(2, "b"), state="failed"),
            [("make", 2, "b")],
        ),
        (
            script(MAKE, state="running with cell ID 4")
            + script('{"cell_id": "4"}', answer("built", exit_code=0), name="wait"),
            [("make", 0, "built")],
        ),
        (
            script(MAKE, answer("a", session_id=7))
            + script("text(await tools.write_stdin({session_id: 7}))", answer("b", exit_code=2)),
            [("make", 2, "ab")],
        ),
        (script(MAKE, "Script error:\nSyntaxError: bad token", state="failed"), []),
        (call("exec", MAKE, "the pragma is not known"), []),
    ],
)
def test_a_command_has_the_status_that_its_script_printed(episodes_of, records, steps):
    found = [step for episode in episodes_of(asked(), records) for step in episode.steps]
    assert [(step.command, step.exit_code, step.observation) for step in found] == steps
    assert [step.ok for step in found] == [None if c is None else c == 0 for _, c, _ in steps]


def test_a_refused_command_and_a_patch(episodes_of):
    patch = "*** Begin Patch\n*** Delete File: cart.py\n*** End Patch"
    [episode] = episodes_of(
        asked(),
        script(f"await tools.apply_patch({json.dumps(patch)})", "{}"),
        script(MAKE, "Script error:\nexec command rejected by user", state="failed"),
    )
    patched, refused = episode.steps
    assert (patched.input, patched.ok, refused.declined) == ({"input": patch}, True, True)


def test_a_command_with_a_record_of_its_own_is_read_once(episodes_of):
    end = row("event_msg", type="exec_command_end", call_id="e1", command=["make"], exit_code=2)
    [episode] = episodes_of(asked(), script(MAKE, "no rule", between=end))
    assert [(step.command, step.exit_code) for step in episode.steps] == [("make", 2)]


def test_a_computed_command_is_reported_and_the_rest_is_kept(path):
    computed = script("tools.exec_command({cmd: load('next')})", "done")
    [episode], [problem], _ = read(path, lines(asked(), script(MAKE, "built"), computed))
    assert (len(episode.steps), problem.line) == (1, 6)
    assert problem.reason.startswith("1 tool call could not be read")
    assert read_episodes(path) == [episode]


def test_the_id_from_before_scripts_were_read_is_known(episodes_of):
    direct = call("exec_command", '{"cmd": "make test"}', HEADED.format(0, ""))
    [before], [now] = episodes_of(asked(), direct), episodes_of(asked(), script(MAKE), direct)
    assert (before.former_uuid, now.former_uuid) == (None, before.uuid)


@pytest.mark.parametrize(("turns", "expected"), [(1, [False, True]), (2, [True, True])])
def test_turns_that_were_rolled_back_are_undone(path, turns, expected):
    second = row("event_msg", type="user_message", message="Add an index")
    data = lines(asked(), script(MAKE), second, script(MAKE))
    cursor = read(path, data)[2]
    data += lines(row("event_msg", type="thread_rolled_back", num_turns=turns))
    assert [each.steps[0].undone for each in read(path, data)[0]] == expected
    assert [each.steps[0].undone for each in read(path, resume=cursor)[0]] == [True] * turns


@pytest.mark.parametrize(
    "header",
    [
        {"source": {"subagent": {"other": "guardian"}}},
        {"thread_source": "guardian_review"},
        {"source": {"subagent": "memory_consolidation"}},
    ],
)
def test_the_clients_own_agents_leave_no_episode(episodes_of, header):
    assert episodes_of(asked("Judge the planned action", **header), script(MAKE)) == []


def test_a_compressed_rollout_reads_like_a_plain_one(path):
    data = lines(asked(), script(MAKE, "built"))
    packed = path.with_name("rollout.jsonl.zst")
    assert read(packed, zstd.compress(data))[0] == read(path, data)[0] != []
    [problem] = read(packed, zstd.compress(data)[:-9])[1]
    assert problem.reason == "the zstd data is damaged or cut short"


def test_the_offer_in_a_hooks_stop_is_kept_though_the_command_has_no_item(tmp_path):
    stop = frame(f"{STOPPED}. Use `gmake`. (offer 0123abcd)")
    [begun, ended] = script(MAKE, f"Script error:\nCommand blocked: {stop}", state="failed")
    item = {"type": "CommandExecution", "id": "exec-1", "command": ["gmake"], "exit_code": 0}
    rows = [
        *asked(),
        begun | {"ordinal": 3},
        ended,
        *row("event_msg", type="item_completed", item=item),
    ]
    (file := tmp_path / "rollout.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in rows))
    [episode] = read_episodes(file)
    assert [(step.command, step.offers) for step in episode.steps] == [("gmake", ("0123abcd",))]
