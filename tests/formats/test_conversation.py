import pytest

from tests.formats.transcripts import agent, edit, lines, read, record, run, tool, user
from wellworn.formats import limits
from wellworn.formats.conversation.segmenting import NO_GOAL
from wellworn.text.frame import frame, offer_tag

ADVICE = frame(f"Use make test. {offer_tag('0123abcd')}")
REFUSAL = "The user doesn't want to proceed with this tool use. "


@pytest.mark.parametrize(
    "text",
    [
        *("yes, go on", "ok", "y", "thanks!", "continue", "Sounds good, but keep the old name"),
        *("commit this", "push", "ok, let's open a PR", "all three", "1 and 3", "option B"),
        *("no, the other one", "don't touch the schema", "it still fails", "fix them", "👍"),
        *(
            "also add a changelog entry",
            "did you run the slow ones?",
            "why did you delete the file?",
        ),
        *("sí, continúa", "oui, vas-y", "ja, mach weiter", "да, продолжай", "好的，继续", "不对"),
        *("はい、続けてください", "네", "haz un commit", "release/2.4"),
    ],
)
def test_a_follow_up_starts_no_task(episodes_of, text):
    (episode,) = episodes_of(user("Fix the cart"), edit(), agent("Done."), user(text), run("ls"))
    assert (episode.goal, episode.steps[1].prompt) == ("Fix the cart", text)


@pytest.mark.parametrize(
    "text",
    [
        *("lint fail", "more comments", "deploy", "Thanks! Now upgrade the database driver"),
        *("Find unused imports and remove them", "Fix the bug that is in the checkout"),
        *("No module named yaml", "push notifications fail on Android", "rename this variable"),
        *(
            "how do I run the migrations?",
            "Add retries instead of failing",
            "yesterday's job broke",
        ),
        *("Añade un índice a la tabla de pedidos", "Füge einen Test für die Kasse hinzu"),
        *(
            "部署前先运行数据库迁移",
            "ログイン画面を直して",
            "Обнови зависимости",
            "对订单表添加索引",
        ),
    ],
)
def test_a_request_starts_a_task(episodes_of, text):
    episodes = episodes_of(user("Fix the cart"), edit(), agent("Done."), user(text), run("ls"))
    assert [episode.goal for episode in episodes] == ["Fix the cart", text]


def test_a_short_answer_to_a_question_starts_no_task(episodes_of):
    talk = user("Deploy"), run("ls"), agent("Where to?"), user("staging cluster"), run("ls")
    assert len(episodes_of(*talk)) == 1


def test_the_same_failure_pasted_again_goes_on_with_its_task(episodes_of):
    log = "FAILED tests/test_cart.py::test_total\nAssertionError: expected {} items in the cart"
    assert len(episodes_of(user(log.format(3)), edit(), user(log.format(4)), edit())) == 1


def test_talk_alone_makes_no_episode(episodes_of):
    assert episodes_of(user("hi"), agent("Hello"), user("what is a mutex?"), agent("A lock")) == []


def test_an_approved_proposal_is_the_goal_but_a_passing_question_is_not(episodes_of):
    first, second = episodes_of(
        *(user("hi"), agent("How can I help?"), user("Fix the cart"), edit()),
        *(user("what is a mutex?"), agent("A lock."), user("commit"), run("git commit -m x")),
        *(user("Add an index"), agent("Shall I use a migration?"), user("yes"), edit()),
    )
    assert (first.goal, first.steps[1].prompt) == ("Fix the cart", "commit")
    assert (second.goal, second.steps[0].prompt) == ("Add an index", "yes")


@pytest.mark.parametrize(
    "noise",
    [
        user("Summary of the work", isCompactSummary=True),
        user("Body of a skill", isMeta=True),
        user("This session is being continued from a previous conversation. Fix everything."),
        user("<command-name>/clear</command-name>"),
        user("<local-command-stdout>Bye</local-command-stdout>"),
        user("<bash-input>git pull</bash-input>"),
        user("<task-notification>done</task-notification>\nRead the output file"),
        user("Search the code", isSidechain=True),
        user(ADVICE),
        [{"type": "from-the-future", "message": 3}],
    ],
)
def test_what_the_client_wrote_is_neither_goal_nor_prompt(episodes_of, noise):
    (episode,) = episodes_of(user("Fix the cart"), edit(), noise, run("ls"))
    assert episode.steps[1].prompt == ""
    assert episodes_of(agent("…"), noise, run("ls"))[0].goal == NO_GOAL


def test_slash_commands_and_plans_are_goals(episodes_of):
    command = "<command-message>review</command-message><command-name>/review</command-name>"
    episodes = episodes_of(
        *(user(f"{command}<command-args>12 if a<b</command-args>"), run("ls")),
        *(user("Implement the following plan:\n\n# Plan: Cache prices\n\n## Why"), edit()),
    )
    assert [episode.goal for episode in episodes] == ["/review 12 if a<b", "Cache prices"]


def test_a_refused_step_is_declined_and_the_users_words_are_kept(episodes_of):
    refusal = f"{REFUSAL}To tell you how to proceed, the user said:\nUse a new branch"
    refused = tool("Bash", {"command": "git push -f"}, refusal, error=True)
    first, second = episodes_of(user("Publish"), refused, run("git switch -c x"))[0].steps
    assert (first.declined, first.ok, first.observation) == (True, None, "")
    assert second.prompt == "Use a new branch"


def test_advice_leaves_only_its_offers(episodes_of):
    attached = {"type": "hook_additional_context", "content": [ADVICE]}
    (episode,) = episodes_of(
        user(f"Fix the cart\n{ADVICE}<system-reminder>Be brief</system-reminder>"),
        run("pytest", f"boom\n{frame(offer_tag('1111aaaa'))}", 1),
        tool("mcp__wellworn__recall", {"task": "cart"}, offer_tag("2222bbbb")),
        run("cd app && uvx wellworn recall cart | head", frame(offer_tag("3333cccc"))),
        tool("TodoWrite", {"todos": []}),
        run("wellworn rate 3333cccc && make test"),
        [record("attachment", None, attachment=attached)],
        run("grep -r wellworn ."),
    )
    assert episode.goal == "Fix the cart"
    assert [(step.command, step.observation, step.offers) for step in episode.steps] == [
        ("pytest", "boom", ("0123abcd",)),
        ("make test", "", ("1111aaaa", "2222bbbb", "3333cccc")),
        ("grep -r wellworn .", "", ("0123abcd",)),
    ]


PASSED, FAILED = run("pytest", "3 passed"), run("pytest", "1 failed", 1)


@pytest.mark.parametrize(
    ("parts", "outcome", "basis"),
    [
        ([FAILED, edit(), PASSED], "success", "observed"),
        ([edit(), PASSED, edit("README.md")], "success", "observed"),
        ([edit(), FAILED, agent("All done!")], "failure", "observed"),
        ([edit(), run("pytest | tail -1", "1 failed, 2 passed")], "failure", "observed"),
        ([PASSED, edit(), agent("Done, it works.")], "unknown", None),
        ([edit(), run("git commit -m x")], "unknown", None),
        ([edit(), run("cargo fmt")], "unknown", None),
        ([edit(), FAILED, run("ruff check")], "unknown", None),
        ([edit(), run("make test", "No rule", 2), run("just test")], "success", "observed"),
        ([run("./job", "boom", 1), edit(), run("./job")], "success", "observed"),
        ([edit(), user("commit this"), run("git commit -m x")], "success", "stated"),
        ([edit(), user("perfect, thanks")], "success", "stated"),
        ([edit(), user("ok")], "unknown", None),
        ([edit(), PASSED, user("that didn't work")], "failure", "stated"),
        ([edit(), PASSED, user("[Request interrupted by user]")], "unknown", None),
        ([edit(), FAILED, tool("Edit", {}, REFUSAL, error=True)], "unknown", None),
        ([run("./deploy.sh")], "success", "observed"),
        ([run("./deploy.sh", "denied", 1)], "failure", "observed"),
        ([FAILED, agent("One test fails.")], "unknown", None),
        ([run("grep -r cart .", "", 1)], "unknown", None),
    ],
)
def test_the_outcome_comes_from_evidence(episodes_of, parts, outcome, basis):
    (episode,) = episodes_of(user("Fix the cart"), *parts)
    assert (episode.outcome, episode.basis) == (outcome, basis)


def test_a_resumed_conversation_repeats_no_task(path):
    old = user("Fix the cart") + edit() + user("Add an index") + edit()
    new = user("Upgrade the driver") + run("ls")
    before, _, cursor = read(path, lines(old))
    whole = read(path, lines(old, old, new))[0]
    assert whole[:2] == before
    assert len(whole) == 3
    assert read(path, resume=cursor)[0] == whole[1:]
    renamed = read(path, lines([each | {"sessionId": "second"} for each in old], new))[0]
    assert [episode.uuid for episode in renamed] == [episode.uuid for episode in whole]


@pytest.mark.parametrize("damage", [lambda cursor: cursor, lambda _: "junk", lambda _: "{}"])
def test_a_cursor_is_ignored_for_a_replaced_file(path, damage):
    def conversation():
        return lines(user("Fix the cart"), edit(), user("Add an index"), edit())

    cursor = read(path, conversation())[2]
    assert len(read(path, resume=cursor)[0]) == 1
    assert len(read(path, conversation(), damage(cursor))[0]) == 2


def test_an_endless_task_is_cut_into_episodes(episodes_of, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TASK_STEPS", 2)
    episodes = episodes_of(user("Fix the cart"), *(run("ls") for _ in range(5)))
    assert [len(episode.steps) for episode in episodes] == [2, 2, 1]
    assert {episode.goal for episode in episodes} == {"Fix the cart"}
    assert len({episode.uuid for episode in episodes}) == 3
