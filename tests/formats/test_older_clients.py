import json

from tests.formats.transcripts import read


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def call(call_id, name, arguments, output):
    made = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    answered = {"type": "function_call_output", "output": output}
    return [
        {"type": "response_item", "payload": p | {"call_id": call_id}} for p in (made, answered)
    ]


def report(status, output):
    return f"Chunk ID: 1\nWall time: 1.0 seconds\nProcess {status}\nOutput:\n{output}"


def test_codex_without_completed_items(episodes_of):
    (episode,) = episodes_of(
        [{"type": "session_meta", "payload": {"id": "s1", "cwd": "/shop"}}],
        [
            event("user_message", message="Fix the build"),
            event("agent_message", message="Building"),
        ],
        call("a", "exec_command", {"cmd": "make"}, report("running with session ID 7", "one\n")),
        call("b", "update_plan", {"plan": []}, "Plan updated"),
        call("c", "write_stdin", {"session_id": 7}, report("running with session ID 7", "two\n")),
        call("d", "write_stdin", {"session_id": 7}, report("exited with code 2", "three")),
        call(
            "e",
            "shell",
            {"command": ["bash", "-lc", "make -j1"]},
            json.dumps({"output": "built", "metadata": {"exit_code": 0}}),
        ),
        [event("exec_command_end", call_id="e", command=["make"], aggregated_output="built")],
        call("f", "exec_command", {"cmd": "make clean"}, "exec command rejected by user"),
    )
    assert (episode.goal, episode.conversation, episode.folder) == ("Fix the build", "s1", "/shop")
    assert episode.steps[0].note == "Building"
    assert [(s.command, s.exit_code, s.observation, s.declined) for s in episode.steps] == [
        ("make", 2, "one\ntwo\nthree", False),
        ("make -j1", 0, "built", False),
        ("make clean", None, "", True),
    ]


def shell(command, output, code, status="success"):
    printed = (
        f"Command: {command}\nDirectory: (root)\nOutput: {output}\nError: (none)\n"
        f"Exit Code: {code}\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 9"
    )
    result = [{"functionResponse": {"response": {"output": printed}}}]
    fields = {"id": command, "name": "run_shell_command", "args": {"command": command}}
    return fields | {"status": status, "result": result}


def test_gemini_cli_as_one_document(path):
    calls = [shell("make", "boom", 2), shell("cat log", "Exit Code: 1", 0)]
    messages = [
        {"id": "1", "type": "user", "content": "Fix the build"},
        {"id": "2", "type": "gemini", "content": "", "toolCalls": calls},
        {"id": "3", "type": "user", "content": "System: Please continue."},
        {"id": "4", "type": "gemini", "toolCalls": [shell("rm x", "", 0, "cancelled")]},
    ]
    document = {"sessionId": "s1", "projectHash": "0", "messages": messages}
    (episode,), problems, cursor = read(path, json.dumps(document, indent=2).encode())
    assert (episode.goal, problems, cursor) == ("Fix the build", [], None)
    assert [(s.ok, s.exit_code, s.observation, s.declined, s.prompt) for s in episode.steps] == [
        (False, 2, "boom", False, ""),
        (True, 0, "Exit Code: 1", False, ""),
        (None, None, "", True, ""),
    ]
