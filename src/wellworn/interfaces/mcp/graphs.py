"""The tool by which an agent compiles demonstrations, with its own reading of them."""

from typing import Any

from wellworn.api import admin
from wellworn.api.memory import Memory
from wellworn.errors import InputError
from wellworn.interfaces.mcp.tool import Answer, Tool
from wellworn.model.ids import short_id


class Compile(Tool):
    """Make a procedure of runs: [{goal, steps: [{action, observation}]}]. First omit reading."""

    runs: list[dict[str, Any]]
    reading: list[dict[str, Any]] | None = None

    def call(self, memory: Memory) -> Answer:
        # Late, so that the tools are listed quickly.
        from wellworn.api.compiling import compile_graph
        from wellworn.formats.episode_lines import episode_from
        from wellworn.graph.compile.reading.protocol import FIELDS
        from wellworn.graph.model.tracing import left_out

        episodes = []
        for number, run in enumerate(admin.redacted(memory, self.runs), 1):
            try:
                episodes.append(episode_from(run))
            except InputError as error:
                raise InputError(f"run {number}: {error}") from error
        if self.reading is None:
            ask = "Call again with the same runs and a reading, or reading=[] for the default one."
            return {"text": f"{ask} It is a list with {FIELDS}"}
        graph = compile_graph(episodes, reader={"steps": self.reading} if self.reading else None)
        saved = memory.graphs.add(graph)
        held = " It is held until a person releases it." * (saved.status == "held")
        lines = [f"Saved as {short_id(saved.id)}, with {len(graph.actions())} actions.{held}"]
        return {"text": "\n".join([*lines, *left_out(graph)]), "procedure": short_id(saved.id)}
