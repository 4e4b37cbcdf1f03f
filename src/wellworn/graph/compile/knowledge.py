"""What has been learned of the demonstrations as a whole, for the passes that build the graph."""

from dataclasses import dataclass

from wellworn.graph.compile.sensing.sensors import Sensors
from wellworn.graph.compile.values.open_values import OpenValues
from wellworn.graph.compile.values.pool import CapturePool
from wellworn.graph.model import Capture, Parameter, World
from wellworn.graph.traces import RunTrace


@dataclass(frozen=True, slots=True)
class Knowledge:
    traces: list[RunTrace]
    parameters: dict[str, Parameter]
    captures: list[Capture]
    world: World | None
    """None unless the world is driven by commands."""
    sensors: Sensors
    pool: CapturePool
    open_values: OpenValues

    @property
    def lists(self) -> list[str]:
        stated = [name for name, parameter in self.parameters.items() if parameter.type == "list"]
        return stated + [capture.name for capture in self.captures if capture.many]
