from datetime import UTC, datetime, timedelta

import pytest

from tests.api.stored import all_text
from tests.hooked import ERROR, SAMPLES, write_settings
from tests.runs import UNRELATED, edit, run, sh
from wellworn import Memory
from wellworn.api.admin import logged
from wellworn.api.memory import session_of
from wellworn.conversation import HookAdvisor
from wellworn.model.injection import Conversation
from wellworn.store import offers

ASKED = "rotate the TLS certificate"
[TRANSCRIPT] = (SAMPLES / "claude-code").glob("c977*.jsonl")


@pytest.fixture
def procedure(memory):
    return memory.procedures.add("Rotate the TLS certificate", ["Run `certbot renew`"])


@pytest.fixture
def fix(memory):
    return memory.fixes.add("No module named pytest", "Use `uv run pytest`", command="pytest")


@pytest.fixture
def advisor(store_address, tmp_path):
    """Makes a new one for each event, as a hook does."""
    opened = []

    def advisor(conversation="monday", agent="", client="codex"):
        opened.append(Memory(store_address, "shop", folder=tmp_path))
        whose = Conversation(client, conversation, agent)
        return HookAdvisor(opened[-1], whose, tmp_path)

    yield advisor
    for memory in opened:
        memory.close()


def advice(advisor, prompt=ASKED):
    said = advisor.advice(prompt, opener="`open {id}`")
    return said.text if said else ""


def remedy(advisor, command="pytest", output=ERROR):
    said = advisor.fix("Bash", command, output, failed=True)
    return said.text if said else ""


def log(memory):
    return logged(memory, limit=100)


def offers_made(memory):
    with (session := session_of(memory)).read() as tx:
        return offers.of_subject(tx, session.scope)


def test_what_is_said_is_logged_exactly_and_its_offers_name_the_conversation(
    memory, advisor, procedure, fix
):
    said = [advice(advisor()), remedy(advisor())]
    assert all(said)
    assert [entry.text for entry in log(memory)] == said
    assert [offer.conversation for offer in offers_made(memory)] == ["monday", "monday"]


def test_a_prompt_that_comes_again_does_not_get_the_runners_up(memory, advisor):
    for number in range(6):
        memory.procedures.add("Rotate the TLS certificate", [f"Run `renew-{number}`"])
    assert advice(advisor())
    made = len(offers_made(memory))
    assert not advice(advisor())
    assert len(offers_made(memory)) == made


def test_something_new_is_still_said_later(memory, advisor, procedure):
    memory.procedures.add("Archive old invoices", ["Run `archive`"])
    advice(advisor())
    assert "`archive`" in advice(advisor(), "archive old invoices")


def test_a_fix_is_said_once_to_each_agent(advisor, fix):
    told = [remedy(advisor(agent=agent)) for agent in ("", "", "subagent")]
    assert list(map(bool, told)) == [True, False, True]


def test_without_a_conversations_id_nothing_counts_as_said(advisor, procedure):
    assert advice(advisor("")) and advice(advisor(""))


def test_shadow_mode_logs_and_neither_says_nor_offers(memory, advisor, procedure, fix):
    write_settings("shadow = true")
    assert not any([advice(advisor()), advice(advisor()), remedy(advisor())])
    assert [(e.occasion, e.shadow) for e in log(memory)] == [("prompt", True), ("failure", True)]
    assert offers_made(memory) == []
    write_settings("shadow = false")
    assert advice(advisor())


@pytest.mark.parametrize(
    ("file", "reader", "other"),
    [
        ("CLAUDE.md", "claude-code", "codex"),
        ("AGENTS.md", "opencode", "gemini-cli"),
        (".claude/skills/tls/SKILL.md", "claude-code", "codex"),
        (".agents/skills/tls/SKILL.md", "codex", "claude-code"),
        (".github/copilot-instructions.md", "copilot-cli", "opencode"),
        ("docs/included.md", "gemini-cli", "claude-code"),
    ],
)
def test_what_the_projects_instructions_hold_is_said_only_to_a_client_that_does_not_read_them(
    advisor, procedure, fix, tmp_path, file, reader, other
):
    (tmp_path / "GEMINI.md").write_text("See @docs/included.md and @GEMINI.md")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("Certificates: `certbot renew`. Tests: `uv run pytest`.")
    assert not advice(advisor(client=reader)) and not remedy(advisor(client=reader))
    assert advice(advisor(client=other)) and remedy(advisor(client=other))
    (tmp_path / file).write_text("Never run `certbot renew`.")
    assert not advice(advisor("tuesday", client=other))
    assert remedy(advisor("tuesday", client=reader))


def test_claude_code_reads_agents_md_in_the_place_of_its_own_file(advisor, procedure, tmp_path):
    (tmp_path / "AGENTS.md").write_text("Certificates: `certbot renew`.")
    assert not advice(advisor(client="claude-code"))
    (tmp_path / "CLAUDE.md").write_text("@AGENTS.md")
    assert not advice(advisor(client="claude-code"))
    (tmp_path / "CLAUDE.md").write_text("Be brief.")
    assert advice(advisor(client="claude-code"))


def test_gemini_gets_no_angle_bracket_and_the_log_holds_what_it_gets(memory, advisor):
    memory.procedures.add(ASKED, ["Run `renew <domain> 2>&1`"])
    said = advice(advisor(client="gemini-cli"))
    assert "`renew ‹domain› 2&gt;&1`" in said and "&gt; stand for" in said
    assert [entry.text for entry in log(memory)] == [said]
    assert "`renew <domain> 2>&1`" in advice(advisor("tuesday"))


def test_no_budget_makes_a_hook_say_more_than_a_client_passes_on(memory, advisor):
    write_settings("budget = 100000")
    memory.procedures.add(ASKED, [f"Carefully inspect certificate number {n}" for n in range(900)])
    assert 4_000 < len(advice(advisor())) < 10_000


def test_the_brief_is_given_once_for_each_context(memory, advisor):
    memory.learn([run(goal, edit(), "make fmt", "make lint") for goal in UNRELATED[:6]])
    assert "`make lint`" in advisor().brief().text
    assert advisor().brief() is None
    advisor().context_was_emptied()
    assert advisor().brief()


def test_the_handoff_is_current_without_learning_and_is_not_repeated(memory, advisor):
    assert "- shop/cart.py (changed)" in advisor().handoff(TRANSCRIPT).text
    assert advisor().handoff(TRANSCRIPT) is None
    assert memory.episodes.list() == []


def test_the_handoff_names_what_still_fails_and_nothing_that_was_got_past(memory, advisor):
    steps = [
        sh("cat notes.txt", False, "cat: notes.txt: No such file or directory"),
        sh("python -m pytest", False, ERROR),
        sh("uv run pytest", note="Decisions:\n- Keep the old column because reports read it"),
        sh("make lint | tail", True, "Found 2 errors"),
    ]
    memory.learn([run("Rename the column", *steps, conversation="monday")])
    blockers, _, rest = advisor().handoff(None).text.partition("Decisions:\n")
    assert blockers.count("failed") == 1
    assert "`make lint | tail`: Found 2 errors" in blockers
    assert "Keep the old column" in rest


def test_without_its_transcript_the_handoff_comes_from_what_was_learned(advisor, tmp_path):
    advisor().end_turn([TRANSCRIPT])
    assert "Goal: Now make sure" in advisor(TRANSCRIPT.stem).handoff(tmp_path / "gone").text


def test_the_end_of_a_turn_reads_only_what_is_new(advisor, tmp_path):
    growing, turn = tmp_path / "growing.jsonl", TRANSCRIPT.read_text()
    for day in range(10, 20):
        later = turn.replace("2026-12-25", f"2027-01-{day}").replace("toolu_", f"toolu_{day}")
        with growing.open("a") as file:
            file.write(later.replace('"uuid":"', f'"uuid":"{day}'))
        report = advisor().end_turn([growing])
    assert report.steps and report.episodes + report.already_known == 3


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini-cli"])
def test_a_turns_edits_are_kept_without_their_text(memory, advisor, client):
    advisor().end_turn(
        [path for path in (SAMPLES / client).glob("*.jsonl") if "hook" not in path.name]
    )
    latest = repr(memory.episodes.list()[0])
    assert "cart.py" in latest and "sum(prices)" not in latest


def test_a_conversation_is_not_reminded_of_itself(memory, advisor):
    memory.learn([run("Translate the landing page", "ls", conversation="monday", result="Done")])
    assert not advice(advisor(), "translate the landing page")
    assert advice(advisor("tuesday"), "translate the landing page")


def test_an_excluded_command_is_not_looked_up(advisor, fix):
    write_settings('exclude_paths = ["payroll"]')
    assert not remedy(advisor(), "pytest payroll/test_rates.py")
    assert remedy(advisor(), "pytest tests")


def test_a_secret_in_an_error_is_neither_said_nor_logged(memory, advisor):
    memory.fixes.add("cannot connect to <address>", "Start the database")
    said = remedy(advisor(), "migrate", "cannot connect to postgresql://app:hunter2secret@db/x")
    assert "Start the database" in said
    assert "hunter2secret" not in said + repr(log(memory)) + repr(offers_made(memory))


@pytest.mark.parametrize(
    "which",
    [
        {"text": "CERTBOT"},
        {"conversation": "monday"},
        {"since": datetime.now(UTC) - timedelta(days=1)},
        {"everything": True},
    ],
)
def test_forgetting_reaches_the_log(memory, advisor, procedure, which):
    advice(advisor())
    memory.forget(**which, dry_run=True)
    memory.forget(conversation="tuesday")
    assert len(log(memory)) == 1
    memory.forget(**which)
    assert log(memory) == []


def test_forgetting_an_item_erases_the_texts_that_quote_it(memory, advisor, procedure, fix):
    memory.learn_fact("staging host", "stage.example.com")
    assert all([advice(advisor()), remedy(advisor()), advice(advisor(), "the staging host")])
    memory.procedures.forget(procedure.id)
    memory.fixes.forget(fix.id)
    assert len(log(memory)) == 1
    memory.facts.forget("staging host")
    assert log(memory) == []


def test_forgetting_a_conversation_erases_what_others_were_told_of_it(memory, advisor):
    advisor().end_turn([TRANSCRIPT])
    assert remedy(advisor("tuesday"), "python -m pytest -q")
    memory.forget(conversation=TRANSCRIPT.stem)
    assert log(memory) == []
    assert advisor(TRANSCRIPT.stem).handoff(TRANSCRIPT) is None


def test_a_password_in_the_failed_command_reaches_neither_advice_nor_log(memory, advisor):
    error = "ERROR 3948 (42000): Loading local data is disabled"
    memory.learn(
        run("Load the data", sh("mysql shop", False, error), "mysql --local-infile=1 shop")
    )
    said = advisor().fix("Bash", "mysql -u root -pXk29fjwq8Lp shop", error, failed=True)
    assert "--local-infile" in said.text
    assert "Xk29fjwq8Lp" not in said.text + str(logged(memory, conversation="", limit=5))


def test_an_open_tasks_handoff_is_told_once_and_goes_with_the_task(memory, advisor):
    task = memory.tasks.open("Rotate the TLS certificate")
    task.working.remember_blocker("The marrowgate key is missing")

    assert "marrowgate" in advice(advisor())
    assert advice(advisor()) == ""
    memory.tasks.forget(task.id)
    assert "marrowgate" not in all_text(memory)
