"""The messages of LangChain, Pydantic AI and OpenTelemetry, rewritten as OpenAI's."""

from collections.abc import Iterator

from wellworn.formats.fields import Record, content_text, mapping, mappings, output_text, text

_LANGCHAIN_ROLES = {"human": "user", "ai": "assistant", "tool": "tool", "system": "system"}
_PYDANTIC_ROLES = {"request": "user", "response": "assistant"}
_CALLS = ("tool_call", "tool-call", "builtin-tool-call")
_RESULTS = ("tool_call_response", "tool-return", "builtin-tool-return", "retry-prompt")
PYDANTIC_STATUSES = {
    "success": "success",
    **dict.fromkeys(("failed", "retried"), "error"),
    **dict.fromkeys(("interrupted", "skipped"), "cancelled"),
    "denied": "declined",
}
"""A tool message's status, by the outcome of Pydantic AI's call."""


def is_framework_message(record: Record) -> bool:
    if parts := mappings(record.get("parts")):
        return "part_kind" in parts[0] or ("role" in record and "type" in parts[0])
    # Clients' logs have records of the type "system" too.
    return _langchain(record).get("role") not in (None, "system")


def is_output_tool(name: str) -> bool:
    """Whether it is the tool by which Pydantic AI asks for a structured answer."""
    return f"{name}_".startswith("final_result_")


def as_openai(record: Record) -> list[Record]:
    """A framework's message as OpenAI messages. Any other record stays as it is."""
    if "parts" in record and "content" not in record:
        role = record.get("role") or _PYDANTIC_ROLES.get(text(record.get("kind")))
        return [*_of_parts(role, mappings(record["parts"]))]
    return [_langchain(record) or record]


def _langchain(record: Record) -> Record:
    """A LangChain message (`model_dump`, `messages_to_dict`, `dumpd`) with a role; else empty."""
    fields = mapping(record.get("kwargs") or record.get("data")) or record
    path = record.get("id")
    named = path[-1] if isinstance(path, list) and path else record.get("type")
    kind = text(named).lower().removesuffix("chunk").removesuffix("message")
    if "role" in fields or "content" not in fields or kind not in _LANGCHAIN_ROLES:
        return {}
    is_summary = mapping(fields.get("additional_kwargs")).get("lc_source") == "summarization"
    content = fields["content"]
    if kind == "ai":  # its blocks repeat the calls
        content = content_text(content)
    return fields | {"role": "system" if is_summary else _LANGCHAIN_ROLES[kind], "content": content}


def _of_parts(role: object, parts: list[Record]) -> Iterator[Record]:
    said: list[str] = []
    for part in parts:
        kind, content = text(part.get("part_kind") or part.get("type")), part.get("content")
        name = text(part.get("tool_name") or part.get("name"))
        call_id = text(part.get("tool_call_id") or part.get("id")) or name
        if kind in ("text", "user-prompt"):
            said.append(content_text(content))
        elif kind == "system-prompt":
            yield {"role": "system", "content": content}
        elif kind in _CALLS and not is_output_tool(name):
            call = {"id": call_id, "name": name, "args": part.get("args", part.get("arguments"))}
            yield {"role": "assistant", "content": "\n".join(said), "tool_calls": [call]}
            said = []
        elif kind in _RESULTS and call_id:
            answer = next((part[k] for k in ("response", "result", "content") if k in part), None)
            outcome = "failed" if kind == "retry-prompt" else text(part.get("outcome"))
            result = {"content": output_text(answer), "status": PYDANTIC_STATUSES.get(outcome)}
            yield {"role": "tool", "tool_call_id": call_id, **result}
    if said:
        yield {"role": role, "content": "\n".join(said)}
