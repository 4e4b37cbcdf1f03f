"""Every route and tool, as the app itself lists them, with each token that must not get through."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest
from starlette.routing import Mount

from tests.support import exported, fill
from wellworn.api import guiding
from wellworn.api.memory import session_of, view_of
from wellworn.interfaces.cli.demo import COMMAND, ERROR
from wellworn.interfaces.mcp.definitions import TOOLS
from wellworn.interfaces.web.dashboard.pages import PAGES
from wellworn.interfaces.web.server.v1 import OPERATIONS
from wellworn.model.access import Access
from wellworn.team.server import tokens

ON_BOTH_ENGINES = True
OPEN = {"/health", "/metrics", "/openapi.json", "/sign-in", "/sign-out", "/static"}
TRACES = Path(__file__).parents[3] / "data" / "traces"
ASKED = "rotate the TLS certificate"
SHOPS_WORDS = re.compile("certbot|nginx|parcel|Deploy by FTP|pytest|eu-west|Tune the cache|unasked")
# What a reader's recall leaves: its offers, the counts of them, and the log of what was said.
RECORDS_OF_ASKING = tuple(f'{{"type":"{name}"' for name in ("offer", "standing", "injection"))


class Try(NamedTuple):
    method: str
    path: str
    options: dict
    changes: bool


@pytest.fixture
def ids(memory, request):
    """The offer, the rule and the task are those of the token that the test names, if any."""
    fill(memory)
    own = view_of(session_of(memory).acting_as(getattr(request, "param", ""), Access(), "shop"))
    memory.scope(subject="alice").learn_fact("address", "the parcel shop")
    run = guiding.start(own, "tls", "", {}, guiding.Report()).run
    memory.learn_fact("region", "eu-west")
    return {
        "procedures": str(memory.procedures.get("tls").id),
        "hints": str(own.recall(ASKED).procedures[0].id),
        "fixes": str(memory.fixes.list()[0].id),
        "rules": str(own.rules.add("Never merge unasked").id),
        "facts": str(memory.facts.list()[0].id),
        "episodes": str(own.record_episode("Lost a parcel").uuid),
        "runs": str(run),
        "closing": str(own.tasks.open("Tune the cache again").id),
        "tasks": str(own.tasks.open("Tune the cache").id),
    }


def bodies(ids):
    """A valid one for each operation that takes any, so that only the token can be at fault."""
    return {
        "recall": {"text": ASKED},
        "recall_fixes": {"output": ERROR, "command": COMMAND},
        "foresee": {"command": COMMAND},
        "learn": {"episodes": [{"goal": "Say hello", "steps": [{"action": "Wave"}]}]},
        "rate": {"id": ids["hints"], "helped": True},
        "add_procedure": {"goal": "Say hello", "steps": ["Wave"]},
        "add_procedures": {"procedures": [{"goal": "Say hello", "steps": ["Wave"]}]},
        "edit_procedure": {"warnings": ["Mind the gap"]},
        "add_fix": {"error": "disk is full", "remedy": "Free some"},
        "edit_fix": {"remedy": "Free some"},
        "release": {"id": ids["fixes"], "of": "fix"},
        "add_rule": {"text": "Say hello first"},
        "edit_rule": {"confirmed": True},
        "set_fact": {"key": "greeting", "value": "hello"},
        "find_facts": {"text": "which region"},
        "find_episodes": {"text": "Tune the cache"},
        "set_outcome": {"outcome": "success"},
        "learn_messages": {"messages": [{"role": "user", "content": "Say hello"}]},
        "take_traces": json.loads((TRACES / "otlp.json").read_text().replace("parcel", "cup")),
        "mark_fact": {"pinned": False},
        "brief": {},
        "rules_against": {"command": "git merge"},
        "refine": {"instructions": "Be brief."},
        "open_task": {"goal": "Say hello"},
        "note_task": {"findings": ["It is cold"]},
        "close_task": {"outcome": "success"},
        "start_run": {"procedure": ids["procedures"]},
        "take_turn": {"observation": "A shell"},
        "forget": {"text": "nobody said this"},
        "answer_hook": {"moment": "prompt", "client": "c", "conversation": "1", "text": ASKED},
    }


def arguments(ids):
    return {
        "wellworn_recall": {"text": ASKED},
        "wellworn_open": {"id": ids["procedures"]},
        "wellworn_save": {"id": ids["procedures"], "warnings": ["Mind the gap"]},
        "wellworn_rate": {"offer": ids["hints"], "helped": True},
        "wellworn_rule": {"text": "Say hello first"},
        "wellworn_fact": {"key": "greeting", "value": "hello"},
        "wellworn_task": {"id": ids["tasks"], "findings": ["It is cold"]},
        "wellworn_guide": {"id": ids["procedures"], "observation": "A shell"},
        "wellworn_compile": {"runs": [{"goal": "Greet", "steps": ["Wave"]}], "reading": []},
        "wellworn_close": {"id": ids["tasks"], "outcome": "success"},
    }


def routes_of(app):
    for route in app.routes:
        if isinstance(route, Mount) and route.routes:
            yield from routes_of(route)
        else:
            yield route


def filled_in(path, ids):
    if path.startswith("/v1/"):
        name = "alice" if "subjects" in path else "tls"
        path = path.replace("{key:path}", "region").replace("{name:path}", name)
        path = path.replace("{id}/close", f"{ids['closing']}/close")
    kind = next((part for part in path.split("/") if part in ids), "procedures")
    return re.sub(r"\{.*?\}", ids[kind], path)


def tries(server, ids):
    """One for each operation, tool and page. A new one with no sample above is a KeyError."""
    for each in OPERATIONS:
        body = bodies(ids)[each.handler.__name__] if "body" in each.types else None
        yield Try(each.method, filled_in(each.path, ids), {"json": body}, each.role != "read")
    for name, tool in TOOLS.items():
        params = {"name": name, "arguments": arguments(ids)[name]}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        accept = {"Accept": "application/json, text/event-stream"}
        yield Try("POST", "/mcp", {"json": call, "headers": accept}, not tool.read_only)
    roles = {(page.method, page.path): page.role for page in PAGES}
    for route in routes_of(server.app):
        if route.path not in OPEN and not route.path.startswith(("/v1/", "/mcp")):
            for method in route.methods - {"HEAD"}:
                yield Try(
                    method, filled_in(route.path, ids), {}, roles[method, route.path] != "read"
                )


def attempt(server, each, secret, project="shop"):
    return server.send(each.method, each.path, secret, params={"project": project}, **each.options)


def is_refused(response, reason):
    """A tool's refusal is a result, for the model to read."""
    by_tool = response.url.path == "/mcp" and response.json()["result"].get("isError")
    return (by_tool or response.status_code == 403) and reason in response.text


def content(memory, tmp_path):
    return [line for line in exported(memory, tmp_path) if not line.startswith(RECORDS_OF_ASKING)]


def test_every_route_of_the_app_is_tried(server):
    """So that one which is added beside the operations and the pages does not go untested."""
    tried = {"/mcp", *(each.path for each in (*OPERATIONS, *PAGES))}
    assert {route.path for route in routes_of(server.app)} == OPEN | tried | {"/v1/{unknown:path}"}


def test_without_a_live_token_every_route_is_closed(server, ids, memory, tmp_path):
    revoked = server.token("gone", "admin")
    assert server.send("GET", "/v1/token", revoked).status_code == 200
    tokens.revoke(server.memory, "gone")
    before, closed = exported(memory, tmp_path), [*tries(server, ids)]
    closed += [
        Try("DELETE", filled_in(route.path, ids), {}, False)
        for route in routes_of(server.app)
        if route.path not in OPEN
    ]
    for secret in (server.token("old", days=-1), "wwt_" + "0" * 48, "wrong"):
        assert server.send("GET", "/v1/token", secret).status_code == 401
    for secret in (None, revoked):
        for each in closed:
            response = attempt(server, each, secret)
            assert response.status_code == 401, each
            assert not SHOPS_WORDS.search(response.text)
    assert exported(memory, tmp_path) == before


@pytest.mark.parametrize("ids", ["read"], indirect=True)
def test_a_reader_reads_everything_and_changes_nothing(server, ids, memory, tmp_path):
    before = content(memory, tmp_path)
    for each in tries(server, ids):
        if each.path in [f"/{kind}/{ids[kind]}/forget" for kind in ("tasks", "episodes")]:
            continue  # its own, which it may erase
        response = attempt(server, each, "read")
        if each.changes:
            assert is_refused(response, "this token has read access"), (each, response.text)
        elif each.path.startswith(("/v1", "/mcp")):
            assert response.status_code == 200 and '"isError":true' not in response.text, each
        else:
            assert response.status_code < 500, each
    assert content(memory, tmp_path) == before


@pytest.mark.parametrize("ids", ["write"], indirect=True)
def test_a_writer_gets_through_with_the_same_requests(server, ids):
    for each in tries(server, ids):
        if each.path.startswith(("/v1", "/mcp")):
            response = attempt(server, each, "write")
            if each.path == "/v1/releases" or each.method == "DELETE":
                assert is_refused(response, "needs admin access")
            else:
                assert response.status_code == 200 and '"isError":true' not in response.text, each


def test_another_projects_token_is_refused_alike_whether_the_project_exists(server, ids):
    outsider = server.token("outsider", "admin", ["blog"])
    for each in tries(server, ids):
        if each.path != "/v1/token":
            real, unreal = (attempt(server, each, outsider, name) for name in ("shop", "shoe"))
            assert is_refused(real, "not for that project"), (each, real.text)
            assert real.text == unreal.text


def test_ids_from_another_project_reach_nothing(server, ids, memory, tmp_path):
    outsider = server.token("outsider", "admin", ["blog"])
    before = exported(memory, tmp_path)
    for each in tries(server, ids):
        response = attempt(server, each, outsider, "blog")
        assert response.status_code < 500 and not SHOPS_WORDS.search(response.text), each
        if any(id in each.path for id in ids.values()) and not each.path.endswith("/global"):
            assert response.status_code in (400, 404), each
    assert exported(memory, tmp_path) == before


@pytest.mark.parametrize(("secret", "lacks"), [("write", "admin"), ("admin", "all projects")])
def test_only_an_admin_of_all_projects_makes_or_changes_a_global_procedure(
    server, memory, secret, lacks
):
    id = memory.procedures.add("Read a stack trace", ["bottom up"]).id
    assert is_refused(server.send("POST", f"/procedures/{id}/global", secret), lacks)
    owner = server.token("owner", "admin", None)
    assert server.send("POST", f"/procedures/{id}/global", owner).status_code == 303
    assert is_refused(server.send("POST", f"/procedures/{id}/forget", secret), lacks)
    for change in ({"steps": ["top down"]}, {"retired": True}):
        assert is_refused(server.send("PATCH", f"/v1/procedures/{id}", secret, json=change), lacks)
    refused = server.tool("wellworn_save", {"id": str(id), "steps": ["top down"]}, secret)
    assert is_refused(refused, lacks)
    assert memory.scope(project="blog").procedures.get(id).instructions == "bottom up"


def test_the_global_project_cannot_be_named(server):
    everywhere = server.token("everywhere", "write", None)
    new = {"goal": "Say hello", "steps": ["Wave"]}
    server.post("/v1/procedures", new, everywhere, 400, params={"project": "*"})
    assert "name one" in server.post("/v1/procedures", new, everywhere, 400)["error"]


def test_what_is_open_names_no_project_token_or_text(server, ids):
    for each in tries(server, ids):
        attempt(server, each, "read")
    server.send("SHOP", "/shop/certbot")
    for path in OPEN - {"/sign-out", "/static"}:
        response = server.send("GET", path, None)
        assert response.status_code == 200
        assert not re.search(f"(?i)shop|wwt_|{ids['procedures']}|certbot", response.text)
    counted = 'wellworn_requests_total{method="POST",route="/v1/recall",status="200"} 1.0'
    assert counted in server.send("GET", "/metrics", None).text


def test_the_open_folder_is_no_way_around(server):
    for path in ("/static/%2e%2e/app.py", "/static/%2e%2e/procedures", "/health/%2e%2e/procedures"):
        assert server.send("GET", path, None).status_code in (401, 404)


@pytest.mark.parametrize("ids", ["write"], indirect=True)
def test_no_route_shows_a_teammates_task_or_episode(server, ids, memory):
    episode = {"goal": "Tune the cache", "outcome": "success", "steps": [{"action": "Wave"}]}
    server.post("/v1/episodes", {"episodes": [episode]})
    server.post("/v1/recall", {"text": f"{ASKED} and Tune the cache"})
    ids["episodes"] = str(memory.episodes.list()[0].uuid)
    assert "Tune the cache" in server.send("GET", f"/episodes/{ids['episodes']}").text
    for each in tries(server, ids):
        assert "Tune the cache" not in attempt(server, each, "admin").text, each
    assert memory.episodes.get(ids["episodes"]) and memory.tasks.get(ids["tasks"])


def test_another_subject_reaches_nothing_of_a_subjects(server, ids, memory):
    tom, secret = memory.scope(subject="tom"), "Tom's clinic"
    tom.learn_fact("region", secret)
    tom.refine_procedure("tls", f"Mind {secret}")
    ids |= {
        "procedures": str(tom.procedures.add(f"Renew for {secret}", ["Ask"]).id),
        "hints": str(tom.recall(f"Renew for {secret}").procedures[0].id),
        "fixes": str(tom.fixes.add("the clinic is closed", f"Ring {secret}").id),
        "rules": str(tom.rules.add(f"Never close {secret}").id),
        "episodes": str(tom.record_episode(f"Tune the cache of {secret}").uuid),
        "tasks": str(tom.tasks.open(secret).id),
        "closing": str(tom.tasks.open(secret).id),
        "runs": str(guiding.start(tom, "tls", secret, {}, guiding.Report()).run),
    }
    before = memory.subjects.export("tom")
    for each in tries(server, ids):
        if each.path.startswith(("/v1", "/mcp")):
            path, query = each.path.replace("alice", "tom"), {"subject": "sam"}
            response = server.send(each.method, path, "admin", params=query, **each.options)
            assert response.status_code < 500 and "clinic" not in response.text, each
            if "/tom" in path or any(id in path for id in ids.values()):
                assert response.status_code == 404, each
    assert memory.subjects.export("tom") == before
    assert "tom" not in server.send("GET", "/v1/subjects?subject=sam").json()["subjects"]
