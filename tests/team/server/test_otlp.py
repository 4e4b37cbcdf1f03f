"""The real OpenTelemetry SDK and Pydantic AI, sending to servers on loopback."""

import gzip
import json
from datetime import timedelta
from itertools import cycle
from pathlib import Path

import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor, SpanExportResult
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.served import serving
from tests.support import exported
from tests.traced import ANSWER, PROBLEM, REQUEST, STEPS, pydantic_agent, steps_of
from wellworn.interfaces.web.server import otlp
from wellworn.team.server import spans

SAMPLE = Path(__file__).parents[2] / "data" / "traces" / "otlp.json"


@pytest.fixture
def server(memory, monkeypatch):
    monkeypatch.setenv("PYDANTIC_AI_NO_BANNER", "1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving(memory) as served:
        yield served


@pytest.fixture
def recorded():
    provider, kept = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(kept))
    return provider, kept.get_finished_spans


def send(server, batch, query="", secret="write"):
    headers = {"Authorization": f"Bearer {server.secrets[secret]}"}
    exporter = OTLPSpanExporter(f"{server.address}/v1/traces{query}", headers=headers, timeout=60)
    assert exporter.export(batch) == SpanExportResult.SUCCESS


def waiting(server):
    with server.session.read() as tx:
        return " ".join(body for (body,) in tx.rows("SELECT body FROM open_traces"))


def test_an_agent_learns_by_naming_the_endpoint(server, memory, monkeypatch):
    headers = f"Authorization=Bearer%20{server.secrets['write']},Wellworn-Subject=ada"
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.address)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", f"{headers},Wellworn-Project=shop")
    provider = TracerProvider()
    exporter = OTLPSpanExporter(compression=Compression.Gzip, timeout=60)
    provider.add_span_processor(BatchSpanProcessor(exporter, max_export_batch_size=4))
    for _ in range(2):
        pydantic_agent(provider).run_sync(REQUEST)
    provider.shutdown()
    episodes = memory.scope(subject="ada").episodes.list()
    assert [(each.goal, steps_of(each), each.result) for each in episodes] == [
        (REQUEST, STEPS, ANSWER)
    ] * 2
    assert memory.episodes.list() == []
    [offer] = memory.fixes.find(PROBLEM, tool="refund", input=STEPS[0][1])
    assert "currency" in offer.text


def test_spans_may_come_singly_backwards_twice_and_to_two_servers(server, memory, recorded):
    provider, finished = recorded
    pydantic_agent(provider).run_sync(REQUEST)
    orders = {"whole": [finished()], "singly": [[each] for each in finished()]}
    orders["backwards"] = orders["singly"][::-1]
    with serving(memory, like=server) as second:
        for name, batches in orders.items():
            for batch, either in zip(batches * 2, cycle([server, second])):
                send(either, batch, f"?subject={name}")
    [[whole], [singly], [backwards]] = (memory.scope(subject=s).episodes.list() for s in orders)
    assert steps_of(whole) == STEPS and whole.id == f"{finished()[0].context.trace_id:032x}"
    for other in (singly, backwards):
        assert (other.steps, other.result, other.at) == (whole.steps, whole.result, whole.at)


def test_a_user_named_only_by_the_last_span_still_gets_the_episode(
    server, memory, recorded, tmp_path
):
    provider, finished = recorded
    said = {"user.id": "ada", "wellworn.outcome": "success"}
    with provider.get_tracer("web").start_as_current_span("POST /chat", attributes=said):
        pydantic_agent(provider).run_sync(REQUEST)
    for span in finished():
        send(server, [span])
    [episode] = memory.scope(subject="ada").episodes.list()
    assert episode.outcome == "success" and memory.episodes.list() == []
    memory.subjects.forget("ada")
    send(server, finished())
    assert REQUEST not in "".join(exported(memory, tmp_path))


def test_a_call_that_a_person_denied_is_declined(server, memory, recorded):
    from pydantic_ai import DeferredToolResults, ToolDenied

    provider, finished = recorded
    agent = pydantic_agent(provider, [STEPS[1][1], "I may not."], approval=True)
    asked = agent.run_sync(REQUEST)
    no = DeferredToolResults(approvals={asked.output.approvals[0].tool_call_id: ToolDenied("Nah")})
    agent.run_sync(message_history=asked.all_messages(), deferred_tool_results=no)
    send(server, finished())
    [episode] = memory.episodes.list()
    assert [(step.ok, step.declined) for step in episode.steps] == [(None, True)]


def test_what_waits_is_redacted_its_senders_own_and_soon_gone(
    server, memory, recorded, monkeypatch
):
    provider, finished = recorded
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    pydantic_agent(provider).run_sync(f"{REQUEST} with the token {secret}")
    send(server, finished(), "?subject=ada")
    send(server, finished()[1:2], secret="admin")  # a tool's span, of the same trace
    assert REQUEST in waiting(server) and secret not in waiting(server)
    assert memory.episodes.list() == []
    memory.subjects.forget("ada")
    assert REQUEST not in waiting(server)
    spans.expire(server.session)
    assert waiting(server)
    monkeypatch.setattr(spans, "KEPT", timedelta(days=-1))
    spans.expire(server.session)
    assert not waiting(server)


def test_json_is_taken_too_and_spans_without_content_say_so(server, memory):
    export = json.loads(SAMPLE.read_text())
    assert server.post("/v1/traces", export) == {} and memory.episodes.list()
    for span in export["resourceSpans"][0]["scopeSpans"][0]["spans"]:
        span["attributes"] = span["attributes"][:1]
    assert "content" in server.post("/v1/traces", export)["partialSuccess"]["errorMessage"]


def test_a_body_that_is_no_export_is_refused(server, monkeypatch):
    monkeypatch.setattr(otlp, "MAX_BYTES", 1_000)
    for body, headers, cause in (
        (b"\xff\xff", {"Content-Type": "application/x-protobuf"}, "protobuf"),
        (b'{"spans": []}', {}, "resourceSpans"),
        (b"{}", {"Content-Encoding": "gzip"}, "gzip"),
        (gzip.compress(b" " * 2_000), {"Content-Encoding": "gzip"}, "unpacks to over"),
    ):
        response = server.send("POST", "/v1/traces", content=body, headers=headers)
        assert response.status_code == 400 and cause in response.text
