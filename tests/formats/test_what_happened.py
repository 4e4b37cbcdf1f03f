"""What a transcript only tells later, or in passing: rewinds, forks, notices and statuses."""

import json

import pytest

from tests.formats.transcripts import agent, edit, lines, read, record, run, tool, user
from wellworn import Memory
from wellworn.api import learning
from wellworn.formats import limits
from wellworn.formats.conversation.boilerplate import users_words
from wellworn.formats.conversation.segmenting import NO_GOAL

WIPE, SEED = "./scripts/rebuild.sh --env live", "./scripts/seed.sh --env test"


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop") as opened:
        yield opened


def chain(*parts, after=None):
    """The records, each naming the one before it."""
    linked = []
    for each in (each for part in parts for each in part):
        linked.append(each | {"parentUuid": after})
        after = each["uuid"]
    return linked


def undone(episodes):
    return [[step.undone for step in episode.steps] for episode in episodes]


class TestRewinds:
    def test_every_task_since_the_branch_is_undone(self, episodes_of):
        kept = chain(user("Fix the cart"), run("make test"), agent("Done."))
        at = kept[-1]["uuid"]
        gone = chain(user("Add an index"), run(WIPE), user("Upgrade Go"), run("make"), after=at)
        episodes = episodes_of(kept, gone, chain(user("Seed the database"), run(SEED), after=at))
        assert undone(episodes) == [[False], [True], [True], [False]]
        assert [each.outcome for each in episodes] == ["success", "unknown", "unknown", "success"]

    def test_the_prompt_that_replaces_a_request_is_the_goal(self, episodes_of):
        again = "Actually, seed the test database"
        first = chain(user("Rebuild the database"), run(WIPE))
        [episode] = episodes_of(first, chain(user(again), run(SEED)))
        assert (episode.goal, undone([episode])) == (again, [[True, False]])

    def test_what_came_before_an_undone_turn_decides_the_outcome(self, episodes_of):
        kept = chain(user("Fix the cart"), edit(), run("make test"))
        at = kept[-1]["uuid"]
        gone = chain(user("go on"), edit(), run("make test", "FAILED", 1), after=at)
        [episode] = episodes_of(kept, gone, chain(user("hello"), after=at))
        assert (episode.outcome, undone([episode])) == ("success", [[False, False, True, True]])

    def test_records_without_links_are_no_rewind(self, episodes_of):
        records = user("Fix the cart") + run("make") + user("Add an index") + run("make")
        assert undone(episodes_of([x | {"parentUuid": None} for x in records])) == [[False]] * 2

    @pytest.mark.parametrize("later_tasks", [0, 2])
    def test_a_turn_that_was_learned_is_taken_back_for_good(self, memory, path, later_tasks):
        start = chain(user("hello"), agent("Hello."))
        at = start[-1]["uuid"]
        more = [user(f"Add index {n}") + edit() for n in range(later_tasks)]
        gone = chain(user("Rebuild the database"), run(WIPE), agent("Done."), *more, after=at)

        def taught():
            return [step.action for each in memory.procedures.list() for step in each.steps]

        path.write_bytes(lines(start, gone))
        (copy := path.with_name("copy.jsonl")).write_bytes(lines(start, gone))
        memory.learn(path)
        assert any(WIPE in action for action in taught())
        path.write_bytes(lines(start, gone, chain(user("Seed the database"), run(SEED), after=at)))
        memory.learn([path, copy])
        assert [WIPE in action for action in taught()] == [False]

    def test_gemini_cli(self, episodes_of):
        def turn(name, words):
            call = {"id": name, "name": "run_shell_command", "status": "success", "args": {}}
            said = {"id": f"{name}!", "type": "gemini", "content": "", "toolCalls": [call]}
            return [{"id": name, "type": "user", "content": words}, said]

        header = [{"sessionId": "s", "startTime": "2026-03-01T08:00:00Z"}]
        turns = turn("a", "Fix the cart") + turn("b", "Add an index")
        assert undone(episodes_of(header, turns, [{"$rewindTo": "b"}])) == [[False], [True]]


def forked(records):
    return [
        each
        | {"uuid": f"copy-{each['uuid']}", "sessionId": "fork"}
        | {"forkedFrom": {"sessionId": "first", "messageUuid": each["uuid"]}}
        for each in records
    ]


def test_a_fork_repeats_no_task(episodes_of):
    records = user("Fix the cart") + run("make")
    [original], [copy] = episodes_of(records), episodes_of(forked(records))
    assert copy.uuid == original.uuid


def test_a_fork_that_is_stored_under_its_own_id_keeps_that(memory, path):
    fork = forked(user("Fix the cart") + run("make"))
    path.write_bytes(lines([each | {"forkedFrom": None} for each in fork]))
    memory.learn(path)
    [before] = memory.episodes.list()
    path.write_bytes(lines(fork, run("make test")))
    memory.learn(path)
    assert [(each.uuid, len(each.steps)) for each in memory.episodes.list()] == [(before.uuid, 2)]


def test_a_longer_copy_in_a_later_batch_is_no_new_episode(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_BATCH_STEPS", 1)
    records = user("Fix the cart") + run("make")
    (short := tmp_path / "a.jsonl").write_bytes(lines(records))
    (long := tmp_path / "b.jsonl").write_bytes(lines(records, run("make test")))
    report = memory.learn([short, long])
    assert (report.episodes, report.steps, report.already_known) == (1, 2, 1)


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ('./ship.sh > log 2>&1; echo "exit code: $?"', "exit code: 2", 2),
        ("./ship.sh\necho $?", "sent 14\n3\n", 3),
        ('./ship.sh > log; echo "== rc=$? =="; tail log', "== rc=1 ==\nsent 14", 1),
        ('./ship.sh | tee log; echo "rc ${PIPESTATUS[0]}"', "rc 7", 7),
        ('./ship.sh; rc=$?; cat log; echo "ship: $rc"', "ship: 4", 4),
        ("./ship.sh; printf 'status=%d\\n' $?", "status=5", 5),
        ('make a; echo "a=$?"; make b; echo "b=$?"', "a=2\nb=0", 2),
        ('.\\ship.exe; Write-Host "exit: $LASTEXITCODE"', "exit: 9", 9),
        ("./ship.sh && echo OK || echo FAILED", "FAILED", 1),
        ("./ship.sh && echo OK || echo FAILED", "OK", 0),
        ('./ship.sh; echo "exit: $?"', "sent 14\nexit: 0", 0),
        ("./ship.sh; echo $?; wc -l < log", "0\n14", 0),
        ('make lint | grep cart.py; echo "exit: $?"', "exit: 1", 0),
        ('./ship.sh --check || echo "nothing to ship"', "nothing to ship", 0),
    ],
)
def test_a_status_that_is_printed_is_the_commands(episodes_of, command, output, code):
    [episode] = episodes_of(user("Ship the cart"), run(command, output))
    assert [(step.ok, step.exit_code) for step in episode.steps] == [(not code, code)]


def in_background(command):
    return tool("Bash", {"command": command}, "Command running in background with ID: job7.")


def notice(status, ending):
    return (
        f"<task-notification>\n<task-id>job7</task-id>\n<status>{status}</status>\n"
        f'<summary>Background command "ship" {ending}</summary>\n</task-notification>'
    )


FAILED, PASSED = notice("failed", "failed with exit code 3"), notice("completed", "(exit code 0)")
POLLED = (
    "<task_id>job7</task_id>\n<task_type>local_bash</task_type>\n<status>failed</status>\n"
    "<exit_code>3</exit_code>\n<output>\nno route\n</output>"
)
QUEUED = {"type": "queued_command", "prompt": FAILED}


@pytest.mark.parametrize(
    ("command", "later", "expected"),
    [
        ("./ship.sh", user(FAILED), (False, 3, "")),
        ("./ship.sh", [record("attachment", "", attachment=QUEUED)], (False, 3, "")),
        ("./ship.sh", tool("TaskOutput", {}, POLLED) + user(FAILED), (False, 3, "no route\n")),
        ("./ship.sh", user(PASSED), (True, 0, "")),
        ("./ship.sh | tail", user(PASSED), (None, 0, "")),
        ("./ship.sh", user(notice("killed", "was stopped")), (None, None, "")),
    ],
)
def test_a_background_command_ends_as_is_told_later(episodes_of, command, later, expected):
    [episode] = episodes_of(user("Ship the cart"), in_background(command), later)
    step = episode.steps[0]
    assert (step.ok, step.exit_code, step.observation) == expected


def test_a_background_failure_reaches_a_task_before_the_cursor(path):
    started = in_background("./ship.sh")
    before = lines(user("Ship the cart"), run("make"), started, user("Add an index"), edit())
    [shipped, _], _, cursor = read(path, before)
    call_id = started[0]["message"]["content"][0]["id"]
    told = FAILED.replace("<status>", f"<tool-use-id>{call_id}</tool-use-id>\n<status>")
    [again, _], _, _ = read(path, before + lines(user(told)), cursor)
    assert (shipped.outcome, again.outcome, again.uuid) == ("success", "failure", shipped.uuid)


def test_a_result_may_be_written_before_its_call(episodes_of):
    [episode] = episodes_of(user("Fix the cart"), run("make", "no rule", 2)[::-1])
    assert [(step.exit_code, step.observation) for step in episode.steps] == [(2, "no rule")]


def test_calls_in_an_unknown_shape_are_reported(path):
    data = lines(user("Fix the cart"), run("make"), run("make test"))
    episodes, [problem], _ = read(path, data.replace(b'"tool_use"', b'"tool_request"'))
    assert (episodes, problem.line) == ([], 3)
    assert problem.reason.startswith("2 tool calls could not be read")


NOTICES = [
    '<teammate-message teammate_id="qa">\nthe build server is idle and ready\n</teammate-message>',
    'Another Claude session sent a message:\n<agent-message from="qa">Run it</agent-message>',
    "<system_notification>The worker has finished its queue</system_notification>",
    "Tool loaded.",
    "/compact keep the plan",
    "Continue from where you left off.",
]


@pytest.mark.parametrize("words", NOTICES)
def test_a_notice_is_nobodys_request(episodes_of, words):
    asked = user("Rebuild the index") + run("make index")
    episodes = episodes_of(asked, user(words), run("make smoke"))
    assert {each.goal for each in episodes} == {"Rebuild the index"}
    assert [step.prompt for each in episodes for step in each.steps] == ["", ""]
    assert [each.goal for each in episodes_of(user(words), run("make"))] == [NO_GOAL]
    assert users_words(words) == ""


@pytest.mark.parametrize(
    ("words", "marks", "is_goal"),
    [
        ("You are a critic. Rate this diff.", {"entrypoint": "sdk-cli"}, False),
        ("Check the queue", {"origin": {"kind": "peer"}}, False),
        ("You are a critic. Rate this diff.", {"entrypoint": "cli"}, True),
        ("Fix the cart", {"entrypoint": "sdk-cli", "origin": {"kind": "human"}}, True),
        ("<cart-badge> is not shown", {}, True),
    ],
)
def test_a_programs_prompt_is_no_goal(episodes_of, words, marks, is_goal):
    [episode] = episodes_of(user(words, **marks), run("make"))
    assert episode.goal == (words if is_goal else NO_GOAL)


@pytest.mark.parametrize("opening", ["Port the cart", "hello"])
@pytest.mark.parametrize("nudge", ["yes", PASSED, NOTICES[0]])
def test_each_turn_of_a_long_task_reads_only_its_end(path, monkeypatch, opening, nudge):
    monkeypatch.setattr(limits, "LONG_TASK_STEPS", 3)
    data, cursor, stored = lines(user(opening), run("make")), None, {}
    for _ in range(9):
        data += lines(user(nudge), edit(), run("make test"))
        episodes, _, cursor = read(path, data, cursor)
        stored |= {each.uuid: each for each in episodes}
    assert sum(len(each.steps) for each in episodes) <= 6
    assert list(stored.values()) == read(path)[0]
    assert len({each.goal for each in stored.values()}) == 1


def test_a_cursor_of_the_first_release_has_the_file_read_again(path):
    cursor = json.loads(read(path, lines(user("Fix it"), edit(), user("Add an index"), edit()))[2])
    del cursor["origin"]
    assert len(read(path, resume=json.dumps(cursor))[0]) == 2


def test_a_wrappers_preamble_is_no_goal(episodes_of):
    preamble = "<system_instruction>\nYou are working inside an app.\n</system_instruction>"
    (episode,) = episodes_of(user(f"{preamble}\n\nFix the cart"), edit())
    assert episode.goal == "Fix the cart"
