import json
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.served import serving
from wellworn import Memory
from wellworn.errors import InputError, StoreError
from wellworn.interfaces.web.server import rates
from wellworn.interfaces.web.server.app import create_app
from wellworn.team.server import tokens
from wellworn.team.wire.lessons import MAX_BODY_BYTES

TLS = {"goal": "Rotate the TLS certificate", "steps": ["certbot renew"], "name": "ops/tls"}


def test_it_does_not_start_without_a_token(memory):
    with pytest.raises(InputError, match="wellworn token create"):
        create_app(memory, rate=60)


def test_what_one_token_saves_another_recalls_and_rates(server, memory):
    id = server.post("/v1/procedures", TLS)["id"]
    advice = server.post("/v1/recall", {"text": "rotate our TLS certificate"}, "read")
    [offer] = advice["procedures"]
    assert "certbot renew" in advice["text"] and offer["procedure"]["added_by"] == "write"
    server.post("/v1/ratings", {"id": offer["id"], "helped": True}, "admin", 404)
    [own] = server.post("/v1/recall", {"text": "rotate our TLS certificate"}, "admin")["procedures"]
    assert server.post("/v1/ratings", {"id": own["id"], "helped": True}, "admin") == {"id": id}
    assert server.send("GET", "/v1/procedures/ops/tls").json()["standing"]["helped"] == 1


def test_a_change_against_an_old_version_is_a_conflict_and_changes_nothing(server, memory):
    path = f"/v1/procedures/{server.post('/v1/procedures', TLS)['id']}"
    server.send("PATCH", path, json={"warnings": ["Reload nginx"], "if_version": 1})
    late = server.send("PATCH", path, json={"retired": True, "if_version": 1})
    assert late.status_code == 409 and memory.procedures.list()[0].warnings == ["Reload nginx"]


def test_a_subjects_facts_stay_its_own(server):
    server.post("/v1/facts", {"key": "plan", "value": "pro"}, params={"subject": "alice"})
    for query, count in (("subject=alice", 1), ("subject=bob", 0), ("", 0)):
        assert len(server.post(f"/v1/recall?{query}", {"text": "which plan"})["facts"]) == count


@pytest.mark.parametrize("query", [{"subjet": "alice"}, {"subject": ""}])
def test_a_subject_that_went_missing_does_not_make_a_fact_everyones(server, memory, query):
    fact = {"key": "plan", "value": "pro"}
    assert "subje" in server.post("/v1/facts", fact, status=400, params=query)["error"]
    assert server.tool("wellworn_fact", fact, params=query).json()["result"]["isError"]
    assert memory.facts.list() == []


def test_a_subjects_header_is_read_as_strictly_as_the_query(server, memory):
    fact = {"key": "plan", "value": "pro"}
    for path, name in (
        ("/v1/facts", "Wellworn-Subjet"),
        ("/v1/facts?subject=b", "Wellworn-Subject"),
    ):
        assert "subje" in server.post(path, fact, status=400, headers={name: "a"})["error"]
    for spelled in ("zoë".encode(), "zoë".encode("latin-1"), "zo%C3%AB"):
        server.post("/v1/facts", fact, headers={"Wellworn-Subject": spelled})
    assert (memory.facts.list(), memory.subjects.list()) == ([], ["zoë"])


def test_an_empty_body_is_named(server):
    assert "empty" in server.post("/v1/brief", status=400)["error"]


def test_a_step_needs_no_number_and_can_be_sent_back_as_it_came(server):
    new = TLS | {"steps": [{"action": "certbot renew", "optional": True}, "Reload nginx"]}
    path = f"/v1/procedures/{server.post('/v1/procedures', new)['id']}"
    server.send("PATCH", path, json={"steps": server.send("GET", path).json()["steps"][::-1]})
    [listed] = server.send("GET", "/v1/procedures").json()["procedures"]
    assert [(step["order"], step["optional"]) for step in listed["steps"]] == [
        (1, False),
        (2, True),
    ]


def test_a_fix_is_reworded_and_retired_as_a_procedure_is(server):
    id = server.post("/v1/fixes", {"error": "disk is full", "remedy": "Free some"})["id"]
    server.send("PATCH", f"/v1/fixes/{id}", json={"remedy": "Prune images", "if_version": 1})
    [offer] = server.post("/v1/recall/fixes", {"output": "error: disk is full"})["fixes"]
    assert "Prune images" in offer["text"]
    for version, status in ((1, 409), (2, 200)):
        change = {"retired": True, "if_version": version}
        assert server.send("PATCH", f"/v1/fixes/{id}", json=change).status_code == status
    assert server.send("GET", "/v1/fixes").json() == {"fixes": []}
    assert server.send("GET", "/v1/fixes?retired=true").json()["fixes"][0]["retired_by"] == "write"


def test_a_fault_of_our_own_has_the_same_body_as_a_refusal(server, monkeypatch):
    monkeypatch.setattr(Memory, "recall", lambda *_, **__: 1 / 0)
    assert "its log" in server.post("/v1/recall", {"text": "a"}, status=500)["error"]


def test_a_write_sent_many_times_at_once_lands_once(server, memory):
    vote = {"of": "procedure", "id": server.post("/v1/procedures", TLS)["id"], "helped": True}
    key = {"Idempotency-Key": "first"}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: server.post("/v1/ratings", vote, headers=key), range(16)))
    assert memory.procedures.list()[0].standing.helped == 1
    server.post("/v1/ratings", vote | {"helped": False}, status=409, headers=key)
    server.post("/v1/ratings", vote, "admin", headers=key)  # a key is its token's own
    assert memory.procedures.list()[0].standing.helped == 2


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_official_mcp_client_calls_the_tools(server, memory, mode):
    async def save():
        signed = {"Authorization": f"Bearer {server.secrets['write']}"}
        async with (
            httpx2.AsyncClient(headers=signed, trust_env=False) as http,
            Client(
                streamable_http_client(f"{server.address}/mcp", http_client=http), mode=mode
            ) as client,
        ):
            return await client.call_tool("wellworn_save", TLS)

    assert not anyio.run(save).is_error
    assert memory.procedures.get("ops/tls").added_by == "write"


def test_bad_bodies_are_refused_with_their_cause(server):
    deep = '{"key": "k", "value": ' + "[" * 500 + "]" * 500 + "}"
    for path, content, status, cause in [
        ("/v1/recall", "", 400, "the body"),
        ("/v1/recall", b'{"text": "\xff"}', 400, "the body"),
        ("/v1/recall", '{"txt": "a"}', 400, "txt"),
        ("/v1/recall", '{"text": "a", "context": {"tag": []}}', 400, "tag"),
        ("/v1/ratings", '{"id": "a", "helped": true, "prompt": "a"}', 400, "prompt"),
        ("/v1/facts", deep, 400, "nested"),
        ("/v1/facts", "[" * 100_000, 400, "the body"),
        ("/v1/episodes", '{"episodes": [{"goal": "a", "steps": [{}]}]}', 400, "episode 1: step 1"),
        ("/v1/recall", json.dumps({"text": "a" * MAX_BODY_BYTES}), 413, "4,000,000 bytes"),
        ("/mcp", iter([b" " * MAX_BODY_BYTES, b" "]), 413, "4,000,000 bytes"),
        ("/sign-in", "a" * 5_000, 413, "4,000 bytes"),
        ("/v1/token", "", 405, "GET"),
        ("/v1/nothing", "", 404, "openapi.json"),
    ]:
        response = server.send("POST", path, content=content)
        assert (response.status_code, cause in response.json()["error"]) == (status, True), path


def test_each_token_has_a_rate_of_its_own(memory):
    with serving(memory, rate=3) as server:
        answers = [server.send("GET", "/v1/token") for _ in range(4)]
        assert [each.status_code for each in answers] == [200, 200, 200, 429]
        assert 0 < int(answers[-1].headers["Retry-After"]) <= 20
        assert server.send("GET", "/v1/token", "read").status_code == 200


def test_an_allowance_comes_back_evenly(monkeypatch):
    allowance, waits = rates.Rates(2), []
    for moment in (0, 0, 0, 29, 30, 30, 600, 600, 600):
        monkeypatch.setattr(rates.time, "monotonic", lambda moment=moment: moment)
        waits.append(allowance.wait("alice"))
    assert waits == [0, 0, 30, 1, 0, 30, 0, 0, 30]


def test_a_store_that_is_down_is_a_503_that_does_not_say_where_it_is(server, monkeypatch):
    def down():
        raise StoreError("the store postgresql://db.internal/shop cannot be used")

    monkeypatch.setattr(server.session.store.dialect, "read", down)
    for path in ("/health", "/v1/token", "/"):
        response = server.send("GET", path)
        assert response.status_code == 503 and "db.internal" not in response.text


def test_a_browser_signs_in_until_its_token_is_revoked(server):
    server.post("/v1/procedures", TLS)
    page = server.http
    assert "Sign in" in page.get("/procedures").text
    assert page.post("/sign-in", data={"token": "wrong"}).status_code == 401
    signed_in = page.post("/sign-in", data={"token": server.secrets["read"]}).headers
    cookie, root = signed_in["set-cookie"], signed_in["location"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert TLS["goal"] in page.get(f"{root}procedures").text
    assert page.get(f"{root}v1/procedures").status_code == 401  # a cookie is for pages alone
    tokens.revoke(server.memory, "read")
    assert "revoked" in page.get(f"{root}procedures").text
    page.post(f"{root}sign-out")
    assert not page.cookies


def test_a_cookie_for_the_whole_host_is_refused_and_deleted(server):
    reply = server.http.get("/", headers={"Cookie": f"wellworn-token={server.secrets['read']}"})
    assert reply.status_code == 401 and "Max-Age=0; Path=/;" in reply.headers["set-cookie"]


def test_another_site_cannot_post_with_the_browsers_cookie(server, memory):
    root = server.http.post("/sign-in", data={"token": server.secrets["write"]}).headers["location"]
    path = f"{root}procedures/{server.post('/v1/procedures', TLS)['id']}/retire"
    for foreign in ({"Origin": "https://example.com"}, {"Sec-Fetch-Site": "same-site"}):
        assert server.http.post(path, headers=foreign).status_code == 403
    assert memory.procedures.list()
    assert server.http.post(path, headers={"Origin": server.address}).status_code == 303
    assert not memory.procedures.list()
