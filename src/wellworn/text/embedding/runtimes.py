"""What runs a network: onnxruntime where it is installed, and NumPy everywhere else.

Linux cannot require onnxruntime: it has no build for musl, and no marker tells musl from glibc.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wellworn.text.embedding import network
from wellworn.text.embedding.operators import OPERATORS, is_supported

Feed = dict[str, NDArray[np.int64]]

_limiting = threading.Lock()


class Runtime(Protocol):
    inputs: list[str]

    def run(self, feed: Feed) -> NDArray[np.float32]:
        """The network's first output."""


def runtime_for(path: Path) -> Runtime:
    with suppress(ImportError):
        return OnnxRuntime(path)
    return NumpyRuntime(path)


class OnnxRuntime:
    def __init__(self, path: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, at import
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # One short text gains nothing from a pool, whose idle threads spin beside the agent.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # planned anew for each length of text, to no gain
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"]
        )
        self.inputs = [argument.name for argument in self._session.get_inputs()]
        self._outputs = [self._session.get_outputs()[0].name]

    def run(self, feed: Feed) -> NDArray[np.float32]:
        output: NDArray[np.float32] = self._session.run(self._outputs, feed)[0]
        return output


class NumpyRuntime:
    def __init__(self, path: Path) -> None:
        nodes, constants, self.inputs, self._output, opset = network.read(path)
        self._constants: dict[str, Any] = {"": None, **constants}  # "" is an input left out
        self._steps = []
        needed = {self._output}
        # From the end, to leave out what the output does not need and to see each value's last use.
        for operator, inputs, outputs, attributes in reversed(nodes):
            if needed.isdisjoint(outputs):
                continue
            if operator == "Constant" and "value" in attributes:
                self._constants[outputs[0]] = attributes["value"]
                continue
            if not is_supported(operator, attributes, opset):
                raise network.UnsupportedError(f"the operator {operator}")
            call = partial(OPERATORS[operator], **attributes)
            self._steps.append((call, inputs, outputs, set(inputs) - needed))
            needed.update(inputs)
        self._steps.reverse()

    def run(self, feed: Feed) -> NDArray[np.float32]:
        values: dict[str, Any] = self._constants | feed
        with one_thread(), np.errstate(all="ignore"):  # a mask may overflow, as it is meant to
            for call, inputs, outputs, spent in self._steps:
                result = call(*map(values.__getitem__, inputs))
                if len(outputs) == 1:
                    values[outputs[0]] = result
                else:
                    values.update(zip(outputs, result, strict=True))
                for name in spent:
                    del values[name]
        output: NDArray[np.float32] = values[self._output]
        return output


@contextmanager
def one_thread() -> Iterator[None]:
    """OpenBLAS would wake a thread on every core for each small product, and leave them spinning.

    Its limit holds for the whole process, so one caller at a time sets it and puts it back.
    """
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _pools().limit(limits=1):
            yield
    finally:
        _limiting.release()


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
