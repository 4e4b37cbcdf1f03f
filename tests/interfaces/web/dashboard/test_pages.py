"""The pages and their actions, without a browser."""

import html
import re
from html import unescape

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from tests.interfaces.web.dashboard.sample import MARKUP, addresses
from tests.learn.fixes.runs import failed, ran, teach
from wellworn import Memory, Procedure
from wellworn.api.memory import session_of, view_of
from wellworn.conversation import HookAdvisor
from wellworn.formats.graph import export_graph
from wellworn.interfaces.web.dashboard.app import create_app
from wellworn.interfaces.web.dashboard.pages import PAGES
from wellworn.interfaces.web.dashboard.visit import Host
from wellworn.model.access import Access
from wellworn.model.injection import Conversation


def links(page):
    return {unescape(found) for found in re.findall(r'<a [^>]*href="([^"#]+)"', page.text)}


def crawl(client, start, most=300):
    """The pages that links lead to, one of each shape of address."""
    pages, shapes, waiting = [], set(), list(start)
    while waiting and len(pages) < most:
        address = waiting.pop(0)
        shape = re.sub(r"[0-9a-f-]{36}|task=.*", "", address)
        if shape not in shapes or address in start:
            shapes.add(shape)
            pages.append(page := client.get(address))
            waiting += sorted(page.url.join(link).raw_path.decode() for link in links(page))
    return pages


def as_role(memory, role, root=""):
    def memory_for(_, project):
        access = Access(role, frozenset({"shop"}))
        return view_of(session_of(memory).acting_as("ada", access, project or "shop"))

    return TestClient(Starlette(routes=[Mount(root, create_app(Host(memory_for)))]))


def edit_form(procedure, **changes):
    steps = [step.action for step in procedure.steps]
    blank = [""] * len(steps)
    form = {"version": procedure.version, "goal": procedure.goal, "action": steps}
    return form | {"tool": blank, "expect": blank, "need": blank} | changes


def test_every_link_leads_to_a_page_on_each_engine(client, items):
    pages = crawl(client, addresses(items))
    assert len(pages) > len(addresses(items))
    assert [str(page.url) for page in pages if page.status_code != 200] == []


def test_stored_markup_is_escaped_everywhere(client, memory):
    memory.procedures.add(MARKUP, [MARKUP], [MARKUP], situation=MARKUP, name=MARKUP)
    memory.rate(memory.recall(MARKUP).procedures[0].id, False, reason=MARKUP)
    memory.fixes.add(MARKUP, MARKUP)
    memory.learn_fact(MARKUP, MARKUP, source=MARKUP)
    memory.record_episode(MARKUP, MARKUP, steps=[{"action": MARKUP, "input": {MARKUP: MARKUP}}])
    memory.tasks.open(MARKUP).working.remember_blocker(MARKUP, MARKUP)
    memory.scope(project=MARKUP).learn_fact("a", "b")
    memory.scope(subject=MARKUP).learn_fact("a", "b")
    pages = [page for page in crawl(client, ["/"]) if "html" in page.headers["content-type"]]
    assert len(pages) > 30
    for page in pages:
        assert "&lt;img src=x" in page.text
        assert not re.search("<img|<b>", page.text), page.url


def test_the_log_shows_a_stopped_command(client, memory, tmp_path):
    assert "Nothing has been said yet" in client.get("/log").text
    for _ in range(3):
        teach(memory, failed("oldpack build", "oldpack: command not found"), ran("newpack build"))
    companion = HookAdvisor(memory, Conversation("codex", MARKUP), tmp_path)
    said = companion.before_command("Bash", "oldpack build", ["stop"])
    page = client.get("/log").text
    assert "Stopped a command" in page and said.text in html.unescape(page) and "<img" not in page
    assert "oldpack" not in client.get("/log?subject=ada").text


def test_a_command_is_shown_as_it_is_typed(client, memory):
    command = "sort -u <in> --output=out"
    page = client.get(f"/procedures/{memory.procedures.add('Sort', [f'`{command}`']).id}")
    assert command in html.unescape(re.sub("<.*?>", "", page.text))


def test_the_second_of_two_edits_is_a_conflict_that_loses_neither(client, memory):
    procedure = memory.procedures.add("Deploy", ["make deploy"])
    address = f"/procedures/{procedure.id}/edit"
    assert client.post(address, data=edit_form(procedure, warning="Not on Fridays")).is_success
    second = client.post(address, data=edit_form(procedure, action="just deploy"))
    assert second.status_code == 409
    assert "<ins>warning: Not on Fridays</ins>" in second.text
    assert ">just deploy</textarea>" in second.text
    assert 'name="version" value="2"' in second.text
    assert memory.procedures.get(procedure.id).instructions == "make deploy"


def test_edits_of_a_graph_and_of_a_fix_conflict_too(client, memory):
    procedure, fix = memory.procedures.add("Deploy", ["push"]), memory.fixes.add("EPIPE x", "wait")
    mine = export_graph(memory.graphs.get(procedure.id)).replace("do: push", "do: shove")
    memory.procedures.edit(procedure.id, warnings=["Not on Fridays"])
    memory.fixes.edit(fix.id, remedy="retry")
    graph = client.post(f"/procedures/{procedure.id}/graph/edit", data={"version": 1, "yaml": mine})
    assert (graph.status_code, "do: shove" in graph.text) == (409, True)
    form = {"version": 1, "error": fix.error, "remedy": "give up"}
    refused = client.post(f"/fixes/{fix.id}/edit", data=form)
    assert (refused.status_code, "give up" in refused.text) == (409, True)
    assert client.post(f"/fixes/{fix.id}/edit", data=form | {"version": 2}).is_success
    assert memory.fixes.get(fix.id).changes[0].new == "give up"


def test_editing_a_failing_method_does_not_make_it_a_caution_for_good(client, items):
    assert 'value="caution" selected' not in client.get(f"/procedures/{items.failing.id}/edit").text


def test_the_actions_on_a_procedure(client, memory, items):
    def after(action, **form):
        assert client.post(f"/procedures/{items.tls.id}/{action}", data=form).is_success
        return memory.procedures.get(items.tls.id)

    standing = memory.procedures.get(items.tls.id).standing
    assert after("rate", helped="yes").standing.helped == standing.helped + 1
    offer = next(o for o in memory.recall(items.tls.goal).offers if o.procedure.id == items.tls.id)
    rated = after("rate", helped="no", offer=offer.id, reason="wrong host").standing
    assert (rated.failed, rated.reason) == (standing.failed + 1, "wrong host")
    after("merge", other=items.twin.id)
    assert memory.procedures.get(items.twin.id).status == "retired"
    assert after("pin", pinned="yes").pinned
    assert after("retire").status == "retired"
    assert after("revive").status == "live"
    shared = client.post(f"/procedures/{items.learned.id}/global").url.path.rpartition("/")[2]
    assert memory.procedures.get(shared).is_global


def test_the_actions_on_everything_else(client, memory, items):
    def post(path, **form):
        assert client.post(path, data=form).is_success

    post("/procedures/new", goal="Say hello", action="wave", tool="", expect="", need="optional")
    assert memory.procedures.list()[-1].steps[0].optional
    post("/fixes/new", error="disk is full", remedy="Run `make clean`")
    assert "make clean" in memory.fixes.find("error: disk is full")[0].text
    post(f"/fixes/{items.fix.id}/rate", helped="yes")
    post(f"/fixes/{items.fix.id}/retire")
    assert memory.fixes.list(retired=True)[0].standing.helped == 1
    limits = memory.learn_fact("limits", {"daily": 1})
    post(f"/facts/{limits.id}", value='{"daily": 2}')
    assert memory.facts.get("limits").value == {"daily": 2}
    post(f"/tasks/{items.task.id}/close", outcome="success")
    post(f"/episodes/{items.task.id}/outcome", outcome="failure")
    assert memory.episodes.get(items.task.id).outcome == "failure"
    episode = items.learned.source_episodes[0]
    for path in (f"fixes/{items.fix.id}", f"facts/{limits.id}", f"tasks/{items.task.id}"):
        post(f"/{path}/forget")
        assert client.get(f"/{path}").status_code == 404
    post(f"/episodes/{episode}/forget")
    assert episode not in [each.uuid for each in memory.episodes.list()]


def test_an_export_can_be_imported(client, items, tmp_path):
    address = f"/procedures/{items.tls.id}/export"
    (file := tmp_path / "one.jsonl").write_bytes(client.get(address).content)
    with Memory(tmp_path / "other.db", project="other") as other:
        other.load(file)
        assert len(other.procedures.history(items.tls.id)) == 2
    assert "certbot renew" in client.get(f"{address}?as=skill").text
    assert Procedure.from_wire(client.get(f"{address}?as=wire").json()).goal == items.tls.goal


def test_trying_shows_the_advice_itself_and_records_nothing(client, memory, items):
    offered = memory.procedures.get(items.release.id).standing.offered
    page = client.get("/try", params={"task": "release a new version of the TLS proxy"}).text
    advice = memory.recall("release a new version of the TLS proxy", record=False).text
    shown = unescape(re.search(r'exact">(.*?)</pre>', page, re.DOTALL)[1])
    assert re.sub(r"\b[0-9a-f]{8}\b", "", shown) == re.sub(r"\b[0-9a-f]{8}\b", "", advice)
    assert "Held back" in page
    assert memory.procedures.get(items.release.id).standing.offered == offered


@pytest.mark.parametrize("role", ["read", "write"])
def test_a_role_is_shown_only_what_it_may_do(memory, items, role):
    memory.scope(project="secret").learn_fact("a", "b")
    client = as_role(memory, role, "/memory")
    # Which procedure a crawl comes to first is chance, and a held one cannot be guided.
    pages = crawl(client, ["/memory/", f"/memory/procedures/{items.tls.id}"])
    assert [str(page.url) for page in pages if page.status_code != 200] == []
    text = "".join(page.text for page in pages)
    posted = set(re.findall(r'method="post" action="[^"]*/(\w+)', text))
    assert posted == {"guide", "try"} if role == "read" else {"rate", "retire"} < posted
    assert not posted & {"forget", "global"}
    assert "project=secret" not in text
    assert client.get("/memory/facts?project=secret").status_code == 403
    for page in PAGES:
        if not Access(role).allows(page.role):
            address = "/memory" + page.path.format(id=items.tls.id)
            assert client.request(page.method, address).status_code == 403


def test_a_compiled_graph_is_called_so_and_keeps_its_steps_through_an_edit(client, memory, items):
    address = f"/procedures/{items.desoldering.id}"
    assert "Compiled from 1 demonstration<" in client.get(address).text
    assert 'name="action"' not in client.get(f"{address}/edit").text
    client.post(f"{address}/edit", data={"goal": "Free a header", "version": "1"})
    edited = memory.procedures.get(items.desoldering.id)
    assert (edited.goal, edited.steps) == ("Free a header", items.desoldering.steps)


def test_what_is_an_end_users_own_is_shown_only_in_their_view(client, memory):
    fact = memory.scope(subject="alice").learn_fact("allergy", "peanuts")
    assert "peanuts" not in client.get("/facts").text
    assert client.get(f"/facts/{fact.id}").status_code == 404
    assert "peanuts" in client.get("/facts?subject=alice").text


@pytest.mark.parametrize(
    ("address", "form", "status", "says"),
    [
        ("/nowhere", None, 404, "no page at this address"),
        ("/procedures/ffffffff", None, 404, "procedure has the id"),
        ("/facts/1", None, 404, "fact has that id"),
        ("/procedures?order=size", None, 400, "one of changed"),
        ("/procedures?after=[1,2]", None, 400, "no place in this list"),
        ("/?project=*", None, 400, "cannot be called"),
        ("/procedures/deploy/versions?version=9", None, 404, "its latest is"),
        ("/procedures/deploy/restore", {"version": "²"}, 400, "whole number"),
        ("/procedures/deploy/rate", {}, 400, "one of yes, no"),
        ("/procedures/deploy/guide", {"run": "{", "served": "1"}, 400, "start it again"),
        ("/procedures/deploy/guide", {"run": "[]", "served": "1"}, 400, "saved run"),
        ("/procedures/new", {"goal": " "}, 400, "needs a goal"),
        ("/procedures/new", {"goal": "x", "action": "y"}, 400, "step needs the fields"),
        ("/facts", {"key": "a", "value": "x" * 8_000_001}, 400, "at most 8 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_why(client, memory, address, form, status, says):
    memory.procedures.add("Deploy", ["push"], name="deploy")
    reply = client.get(address) if form is None else client.post(address, data=form)
    assert reply.status_code == status
    assert says.lower() in reply.text.lower()


def test_only_an_admin_releases_a_held_lesson_on_each_engine(memory, items):
    writer, admin = as_role(memory, "write"), as_role(memory, "admin")
    for path, held in (("/procedures", items.held), ("/fixes", items.held_fix)):
        address = f"{path}/{held.id}"
        assert address not in links(writer.get(path))
        assert address in links(writer.get(f"{path}?shelf=held")) & links(writer.get("/"))
        assert "Held: no agent" in writer.get(address).text
        assert "Release…" not in writer.get(address).text
        assert "still held" in writer.post(f"{address}/revive").text
        form = {"version": held.version}
        assert writer.post(f"{address}/release", data=form).status_code == 403
        assert admin.post(f"{address}/release", data={"version": 9}).status_code == 409
        assert "Released by a person" in admin.post(f"{address}/release", data=form).text
        assert address in links(writer.get(path))


def test_a_fix_has_versions_to_compare_and_restore(client, memory):
    fix = memory.fixes.add("EPIPE x", "wait")
    memory.fixes.edit(fix.id, remedy="retry")
    assert "<ins>advice: retry</ins>" in client.get(f"/fixes/{fix.id}/versions").text
    assert client.post(f"/fixes/{fix.id}/restore", data={"version": 1}).is_success
    assert memory.fixes.get(fix.id).changes == fix.changes


def test_a_rule_is_written_confirmed_and_retired(client, items, memory):
    def post(path, **form):
        response = client.post(path, data=form)
        assert response.status_code == 200, response.text
        return response.text

    assert "Stops" in post("/rules", text="Ask before a migration", command="make migrate")
    mined = f"/rules/{items.mined_rule.id}"
    assert "Only reminds" in client.get(mined).text
    post(f"{mined}/change", to="confirm")
    post(mined, text="Leave the seeds alone", command="make reseed", version="1")
    [rule] = memory.rules.against("make reseed")
    assert rule.stops and rule.text == "Leave the seeds alone"
    assert client.post(mined, data={"text": "Late", "version": "1"}).status_code == 409
    post(f"{mined}/change", to="retire")
    assert "Leave the seeds alone" in client.get("/rules?shelf=retired").text
    post(f"{mined}/forget")
    assert memory.rules.list(retired=True) == []
