"""An ONNX file, read into NumPy arrays. The `onnx` package has no build for musl."""

import struct
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# The numbers here are those of onnx.proto.
TYPES = {1: "<f4", 2: "u1", 3: "i1", 6: "<i4", 7: "<i8", 9: "?", 11: "<f8"}
_NUMBER, _FIXED_SIZES = 0, {1: 8, 5: 4}  # by wire type; any other value begins with its size
_DAMAGED = "the file is cut short, or is not an ONNX model"


class UnsupportedError(Exception):
    """The network has something that only onnxruntime can run."""


class Node(NamedTuple):
    operator: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any]


class Network(NamedTuple):
    nodes: list[Node]
    """Each after those whose outputs it needs."""
    constants: dict[str, NDArray[Any]]
    inputs: list[str]
    output: str
    """The first, if there are several."""
    opset: int


def read(path: Path) -> Network:
    model = _fields(memoryview(path.read_bytes()))
    if not (model[7] and model[8]):
        raise ValueError(_DAMAGED)
    graph = _fields(model[7][0])
    constants = {_text(each[8]): _tensor(each) for each in map(_fields, graph[5])}
    inputs, outputs = ([_text(_fields(each)[1]) for each in graph[field]] for field in (11, 12))
    opsets = {_text(each[1]) or "ai.onnx": each[2][0] for each in map(_fields, model[8])}
    inputs = [name for name in inputs if name not in constants]
    return Network([*map(_node, graph[1])], constants, inputs, outputs[0], opsets["ai.onnx"])


def _node(data: memoryview) -> Node:
    node = _fields(data)
    operator = f"{_text(node[7])}.{_text(node[4])}".removeprefix("ai.onnx").lstrip(".")
    inputs, outputs = ([str(name, "utf-8") for name in node[field]] for field in (1, 2))
    attributes = {_text(each[1]): _attribute(each) for each in map(_fields, node[5])}
    return Node(operator, inputs, outputs, attributes)


def _attribute(fields: dict[int, list[Any]]) -> Any:
    match fields[20]:
        case [1]:
            return struct.unpack("<f", fields[2][0])[0] if fields[2] else 0.0
        case [2]:
            return sum(fields[3])
        case [3]:
            return _text(fields[4])
        case [4]:
            return _tensor(_fields(fields[5][0]))
        case [7]:
            return tuple(_numbers(fields[8]))
    raise UnsupportedError(f"the attribute {_text(fields[1])}")


def _tensor(fields: dict[int, list[Any]]) -> NDArray[Any]:
    if any(fields[14]):
        raise UnsupportedError("weights in a file of their own")
    if (dtype := TYPES.get(fields[2][0])) is None:
        raise UnsupportedError(f"numbers of type {fields[2][0]}")
    if raw := fields[9] or fields[4] or fields[10]:
        flat = np.frombuffer(raw[0] if len(raw) == 1 else b"".join(raw), dtype)
    else:
        flat = np.array(_numbers(fields[5] or fields[7]), dtype)
    return np.require(flat, requirements="A").reshape(_numbers(fields[1]))


def _text(values: list[memoryview]) -> str:
    return str(values[0], "utf-8") if values else ""


def _fields(data: memoryview) -> dict[int, list[Any]]:
    """The values of a protobuf message by field: numbers, or views of its bytes."""
    fields: dict[int, list[Any]] = defaultdict(list)
    at, end = 0, len(data)
    while at < end:
        key, at = _varint(data, at)
        kind = key & 7
        number, at = (_FIXED_SIZES[kind], at) if kind in _FIXED_SIZES else _varint(data, at)
        if kind == _NUMBER:
            fields[key >> 3].append(number)
        elif 0 <= number <= end - at:
            fields[key >> 3].append(data[at : at + number])
            at += number
        else:
            raise ValueError(_DAMAGED)
    return fields


def _numbers(values: list[Any]) -> list[int]:
    """A repeated field's, whether they are packed or not."""
    numbers = [value for value in values if isinstance(value, int)]
    for packed in (value for value in values if not isinstance(value, int)):
        at = 0
        while at < len(packed):
            number, at = _varint(packed, at)
            numbers.append(number)
    return numbers


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    if at < len(data) and data[at] < 0x80:
        return data[at], at + 1
    number = 0
    for place, byte in enumerate(data[at : at + 10]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number - (number >> 63 << 64), at + place + 1
    raise ValueError(_DAMAGED)
