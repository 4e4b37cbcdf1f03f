"""Every format of runs that wellworn reads. The first to recognise a record takes the file."""

from wellworn.formats import episode_lines, messages, mini_swe_agent
from wellworn.formats.clients import claude_code, codex, copilot_cli, gemini_cli, opencode
from wellworn.formats.format import Format
from wellworn.formats.traces import langfuse, langsmith, otel
from wellworn.formats.traces.span import TraceFormat

FORMATS: tuple[Format, ...] = (
    episode_lines.FORMAT,
    claude_code.FORMAT,
    codex.FORMAT,
    gemini_cli.FORMAT,
    copilot_cli.FORMAT,
    opencode.FORMAT,
    mini_swe_agent.FORMAT,
    otel.FORMAT,
    langfuse.FORMAT,
    langsmith.FORMAT,
    messages.CONVERSATIONS,
    messages.MESSAGES,
)
TRACE_SOURCES = [each.name for each in FORMATS if isinstance(each, TraceFormat)]
