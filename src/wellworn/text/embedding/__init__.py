"""Turning text into vectors. Nothing here loads a heavy library until a model is asked for."""

from collections.abc import Callable, Iterable

Encode = Callable[[list[str]], Iterable[Iterable[float]]]
"""An embedding function: one vector for each text."""

GET_ONNXRUNTIME = "which needs onnxruntime: install `wellworn[onnx]`"
