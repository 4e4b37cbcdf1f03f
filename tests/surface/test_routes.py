"""The server's routes, their fields and its metrics. The dashboard's pages are no API."""

import re

from tests.served import serving
from tests.surface.snapshots import hold

LIMITS = ("minimum", "maximum", "minLength", "maxLength", "maxItems", "format")


class Document:
    def __init__(self, document):
        self._document = document

    def lines(self):
        for path, operations in self._document["paths"].items():
            for method, operation in operations.items():
                yield from self._promises(f"{method.upper()} {path}", operation)
        for status, refusal in self._document["components"]["responses"].items():
            yield from self._fields(f"status {status}", _schema_in(refusal), sent=False)

    def _promises(self, route, operation):
        yield f"{route} is {operation['operationId']}. {operation['description']}"
        for each in operation["parameters"]:
            place = f"{route} {each['in']} {each['name']}"
            yield from self._fields(place, each["schema"], sent=True)
        if body := operation.get("requestBody"):
            yield from self._fields(f"{route} body", _schema_in(body), sent=True)
        answer = _schema_in(operation["responses"]["200"])
        yield from self._fields(f"{route} answer", answer, sent=False)

    def _fields(self, place, schema, *, sent):
        """Defaults, limits and required fields are promises only of what a caller sends."""
        if sent and schema.get("default") not in (None, [], {}):
            yield f"{place} = {schema['default']!r}"
        if reference := schema.get("$ref"):
            name = reference.rpartition("/")[2]
            yield f"{place}: {name}"
            place, schema = name, self._document["components"]["schemas"][name]
        for choice in schema.get("anyOf", []):
            yield from self._fields(place, choice, sent=sent)
        yield from (f"{place}: {value!r}" for value in schema.get("enum", []))
        if not schema.keys() & {"anyOf", "enum", "properties"}:
            limits = "".join(f", {key} {schema[key]}" for key in LIMITS if key in schema)
            yield f"{place}: {schema.get('type', 'any')}{limits}"
        if items := schema.get("items"):
            yield from self._fields(f"{place}[]", items, sent=sent)
        if sent and (required := schema.get("required")):
            yield f"{place} needs {', '.join(sorted(required))}"
        for name, field in schema.get("properties", {}).items():
            yield from self._fields(f"{place}.{name}", field, sent=sent)


def _schema_in(message):
    return message["content"]["application/json"]["schema"]


def metrics(text):
    for name, kind in re.findall(r"^# TYPE (wellworn_\w+) (\w+)", text, re.MULTILINE):
        if not name.endswith("_created"):  # the library's own
            sample = re.search(rf"^{name}(?:_count)?(\{{.*\}})? ", text, re.MULTILINE)
            labels = re.findall(r'(\w+)="', sample[1] or "")
            yield f"metric {name}: {kind}{''.join(f', by {label}' for label in labels)}"


def test_the_routes_are_as_released(memory):
    with serving(memory) as server:
        document = server.send("GET", "/openapi.json", None).json()
        health = server.send("GET", "/health", None).json()
        measured = server.send("GET", "/metrics", None).text
        assert server.tool("wellworn_recall", {"text": "hello"}).status_code == 200
    others = [f"GET /health answer: {health}", "POST /mcp"]
    hold("routes", [*Document(document).lines(), *others, *metrics(measured)])
