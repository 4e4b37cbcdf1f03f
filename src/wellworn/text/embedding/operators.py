"""The ONNX operators that sentence encoders use, in NumPy.

Each takes its inputs by position and its attributes by name. Quantised numbers are multiplied as
floats, the only kind that NumPy multiplies quickly.
"""

import math
import threading
from collections.abc import Callable
from functools import cache, reduce
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wellworn.text.embedding.network import TYPES

Array = NDArray[Any]

_FEW_ROWS = 32
_ZERO = np.float32(0)
_per_thread = threading.local()


def _matmul(a: Array, b: Array) -> Any:
    if b.ndim != 2:
        return a @ b
    rows = a.reshape(-1, len(b))
    # OpenBLAS takes a third less time for a short text if the weights come first.
    product = np.ascontiguousarray((b.T @ rows.T).T) if len(rows) < _FEW_ROWS else rows @ b
    return product.reshape(*a.shape[:-1], -1)


def _shifted(x: Array, zero: Array | None = None) -> Array:
    if zero is None or not np.count_nonzero(zero):
        return x.astype(np.float32, copy=False)
    return np.subtract(x, zero, dtype=np.float32)


def _integer_matmul(a: Array, b: Array, a0: Array | None = None, b0: Array | None = None) -> Any:
    # One buffer for all the weights: musl would have the kernel map and clear a new one for each.
    if len(getattr(_per_thread, "floats", ())) < b.size:
        _per_thread.floats = np.empty(b.size, np.float32)
    weights = _per_thread.floats[: b.size].reshape(b.shape)
    weights[...] = b
    if b0 is not None and np.count_nonzero(b0):
        weights -= b0
    return _matmul(_shifted(a, a0), weights)


def _quantise(x: Array) -> tuple[Array, Any, Any]:
    """Whole numbers in 256 steps, their scale, and a zero point that is already taken off."""
    low, high = min(x.min(), _ZERO), max(x.max(), _ZERO)
    scale = (high - low) / 255 or np.float32(1)
    zero = np.rint(-low / scale)
    steps = x / scale
    np.rint(steps, out=steps)
    return np.minimum(steps, 255 - zero, out=steps), scale, np.uint8(0)


def _dequantise(x: Array, scale: Array, zero: Array | None = None, *, axis: int = 1) -> Any:
    if scale.size > 1:
        shape = [-1 if each == axis % x.ndim else 1 for each in range(x.ndim)]
        scale, zero = scale.reshape(shape), None if zero is None else zero.reshape(shape)
    return _shifted(x, zero) * scale


def _erf(x: Array) -> Any:
    """Abramowitz and Stegun's 7.1.26. A rougher one would tip the rounding that follows it."""
    t = np.abs(x)
    t *= 0.3275911
    t += 1
    np.divide(1, t, out=t)
    y = t * -1.061405429
    for coefficient in (1.453152027, -1.421413741, 0.284496736, -0.254829592):
        y += coefficient
        y *= t
    np.negative(x, out=t)
    t *= x
    y *= np.exp(t, out=t)
    y += 1
    return np.copysign(y, x, out=y)


def _softmax(x: Array, *, axis: int = -1) -> Any:
    powers = x - np.maximum.reduce(x, axis, keepdims=True)
    np.exp(powers, out=powers)
    powers /= np.add.reduce(powers, axis, keepdims=True)
    return powers


def _sum(x: Array, axes: Any = (), *, keepdims: int = 1) -> Any:
    total = np.add.reduce(x, summed := tuple(axes) or None, x.dtype, keepdims=True)
    return total if keepdims else total.squeeze(summed)


def _mean(x: Array, axes: Any = (), *, keepdims: int = 1) -> Any:
    total = _sum(x, axes, keepdims=keepdims)
    return total / (x.size // total.size)


def _normalise(
    x: Array, scale: Array, bias: Any = 0, *, axis: int = -1, epsilon: float = 1e-5
) -> Any:
    axes = range(axis % x.ndim, x.ndim)
    centred = x - _mean(x, axes)
    return centred / np.sqrt(_mean(centred * centred, axes) + epsilon) * scale + bias


def _reshape(x: Array, shape: Array, *, allowzero: int = 0) -> Array:
    sizes = enumerate(shape.tolist())
    return x.reshape([size if size or allowzero else x.shape[axis] for axis, size in sizes])


def _slice(x: Array, starts: Any, ends: Any, axes: Any = None, steps: Any = None) -> Array:
    cuts = [slice(None)] * x.ndim
    for i, axis in enumerate(range(len(starts)) if axes is None else axes):
        cuts[axis] = slice(starts[i], ends[i], None if steps is None else steps[i])
    return x[tuple(cuts)]


def _unsqueeze(x: Array, axes: Any) -> Array:
    return x[None] if len(axes) == 1 and axes[0] == 0 else np.expand_dims(x, tuple(axes))


def _gather_elements(x: Array, indices: Array, *, axis: int = 0) -> Any:
    places: list[Array] = list(np.indices(indices.shape, sparse=True))
    places[axis] = indices
    return x[tuple(places)]


def _divide(a: Array, b: Array) -> Any:
    return a / b if a.dtype.kind == "f" else (a / b).astype(a.dtype)


OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "Add": np.add,
    "And": np.logical_and,
    "Cast": lambda x, *, to: x.astype(TYPES[to], copy=False),
    "Clip": lambda x, min=None, max=None: np.clip(x, min, max),
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
    "ConstantOfShape": lambda shape, *, value=_ZERO: np.full(shape, value.flat[0]),
    "CumSum": lambda x, axis: x.cumsum(axis.item(), x.dtype),
    "DequantizeLinear": _dequantise,
    "Div": _divide,
    "DynamicQuantizeLinear": _quantise,
    "Equal": np.equal,
    "Erf": _erf,
    "Expand": lambda x, shape: np.broadcast_to(x, np.broadcast_shapes(x.shape, tuple(shape))),
    "Flatten": lambda x, *, axis=1: x.reshape(math.prod(x.shape[:axis]), -1),
    "Gather": lambda x, indices, *, axis=0: x.take(indices, axis),
    "GatherElements": _gather_elements,
    "Greater": np.greater,
    "GreaterOrEqual": np.greater_equal,
    "Identity": lambda x: x,
    "IsNaN": np.isnan,
    "LayerNormalization": _normalise,
    "Less": np.less,
    "Log": np.log,
    "MatMul": _matmul,
    "MatMulInteger": _integer_matmul,
    "Min": lambda *each: reduce(np.minimum, each),
    "Mul": np.multiply,
    "Neg": np.negative,
    "Not": np.logical_not,
    "Pow": lambda x, y: x * x if y.size == 1 and y == 2 else np.power(x, y).astype(x.dtype),
    "Range": lambda start, end, step: np.arange(start, end, step, dtype=start.dtype),
    "ReduceL2": lambda x, axes=(), *, keepdims=1: np.sqrt(_sum(x * x, axes, keepdims=keepdims)),
    "ReduceMean": _mean,
    "ReduceSum": _sum,
    "Relu": lambda x: np.maximum(x, 0),
    "Reshape": _reshape,
    "Shape": lambda x, *, start=0, end=None: np.array(x.shape[start:end], np.int64),
    "Slice": _slice,
    "Softmax": _softmax,
    "Sqrt": np.sqrt,
    "Squeeze": lambda x, axes=(): x.squeeze(tuple(axes) or None),
    "Sub": np.subtract,
    "Tanh": np.tanh,
    "Transpose": lambda x, *, perm=None: x.transpose(perm),
    "Unsqueeze": _unsqueeze,
    "Where": np.where,
}


def is_supported(operator: str, attributes: dict[str, Any], opset: int) -> bool:
    if operator == "Softmax" and opset < 13:  # it then took all the axes from `axis` on together
        return attributes.get("axis") in (-1, 3)
    if operator not in OPERATORS or attributes.get("to", 1) not in TYPES:
        return False
    return not attributes or attributes.keys() <= _parameters(operator)


@cache
def _parameters(operator: str) -> set[str]:
    call = OPERATORS[operator]
    return set() if isinstance(call, np.ufunc) else set(signature(call).parameters)
