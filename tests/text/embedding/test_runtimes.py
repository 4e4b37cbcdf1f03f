"""NumPy must give what onnxruntime gives."""

import os
import struct
import subprocess
import sys

import numpy as np
import pytest

from wellworn import Memory
from wellworn.errors import EmbeddingError
from wellworn.text.embedding import embedder, network
from wellworn.text.embedding.files import DEFAULT_MODEL, locate
from wellworn.text.embedding.operators import OPERATORS
from wellworn.text.embedding.runtimes import NumpyRuntime, OnnxRuntime

TYPES = {np.dtype(dtype): number for number, dtype in network.TYPES.items()}


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    def encoded(number, value):
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        if isinstance(value, float):
            return varint(number << 3 | 5) + struct.pack("<f", value)
        data = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(data)) + data

    return b"".join(encoded(*field) for field in fields)


def tensor(name, values):
    array = np.asarray(values)
    sizes = [(1, size) for size in array.shape]
    if array.dtype == np.int64:  # as packed numbers, and the others as raw bytes
        return message(
            *sizes, (2, 7), (8, name), (7, b"".join(map(varint, array.ravel().tolist())))
        )
    return message(*sizes, (2, TYPES[array.dtype]), (8, name), (9, array.tobytes()))


def attribute(name, value):
    if isinstance(value, list):
        return message((1, name), (20, 7), *((8, each) for each in value))
    if isinstance(value, np.ndarray):
        return message((1, name), (20, 4), (5, tensor("", value)))
    kind, field = {float: (1, 2), int: (2, 3)}[type(value)]
    return message((1, name), (20, kind), (field, value))


def saved(path, operator, inputs, attributes, opset=17):
    """A network of one operator, whose inputs are constants."""
    names = [f"x{place}" for place in range(len(inputs))]
    given = [(5, attribute(*each)) for each in attributes.items()]
    node = message(*((1, name) for name in names), (2, "y"), (4, operator), *given)
    constants = [(5, tensor(*each)) for each in zip(names, inputs, strict=True)]
    graph = message((1, node), (2, "one"), *constants, (12, message((1, "y"))))
    path.write_bytes(message((1, 8), (7, graph), (8, message((2, opset)))))
    return path


def floats(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape).astype(np.float32)


X, ROW, WHOLE = floats(2, 3, 4), floats(4), np.arange(-6, 6).reshape(3, 4)
BYTES = WHOLE.astype(np.int8)
CASES = [
    *((name, [X], {}) for name in ("Abs", "Identity", "IsNaN", "Neg", "Relu", "Tanh")),
    *((name, [abs(X)], {}) for name in ("Log", "Sqrt")),
    *((name, [X, ROW], {}) for name in ("Add", "Div", "Min", "Mul", "Sub")),
    *((name, [WHOLE, 2], {}) for name in ("Div", "Equal", "Greater", "GreaterOrEqual", "Less")),
    ("And", [X > 0, ROW > 0], {}),
    ("Cast", [3 * X], {"to": 7}),
    ("Clip", [X, np.float32(0.1)], {}),
    ("Concat", [X, 2 * X], {"axis": -1}),
    ("ConstantOfShape", [[2, 3]], {}),
    ("ConstantOfShape", [[2]], {"value": np.array([7])}),
    ("CumSum", [WHOLE.astype(np.int32), 1], {}),
    ("DequantizeLinear", [(WHOLE + 6).astype(np.uint8), np.float32(0.5), np.uint8(9)], {}),
    ("DequantizeLinear", [BYTES, floats(3), BYTES[:, 0]], {"axis": 0}),
    ("Erf", [np.linspace(-40, 40, 4001, dtype=np.float32)], {}),
    ("Expand", [X[:, :1], [1, 5, 1]], {}),
    ("Flatten", [X], {"axis": 2}),
    ("Gather", [X, [[0, -1]]], {"axis": 1}),
    ("GatherElements", [WHOLE, [[3, 0], [1, 1]]], {"axis": 1}),
    ("LayerNormalization", [X, ROW, -ROW], {"epsilon": 0.5}),
    ("MatMul", [X, floats(4, 5)], {}),
    ("MatMul", [floats(2, 40, 4), floats(4, 5)], {}),
    ("MatMul", [X, floats(2, 4, 5)], {}),
    ("MatMulInteger", [(WHOLE + 6).astype(np.uint8), BYTES.T, np.uint8(9), BYTES[:, 0]], {}),
    ("Not", [X > 0], {}),
    ("Pow", [X, np.float32(2)], {}),
    ("Pow", [X, 3], {}),
    ("Range", [2, 9, 3], {}),
    ("ReduceL2", [X], {"axes": [1]}),
    ("ReduceMean", [X], {"axes": [-1]}),
    ("ReduceSum", [X, [1]], {"keepdims": 0}),
    ("Reshape", [X, [0, -1, 2]], {}),
    ("Shape", [X], {"start": 1}),
    ("Slice", [X, [1], [2**63 - 1], [2]], {}),
    ("Slice", [X, [-1], [-(2**63)], [1], [-1]], {}),
    ("Softmax", [100 * X], {"axis": 1}),
    ("Squeeze", [X[:1, :1], [1]], {}),
    ("Transpose", [X], {"perm": [0, 2, 1]}),
    ("Unsqueeze", [X, [0]], {}),
    ("Unsqueeze", [X, [1, -1]], {}),
    ("Where", [X > 0, X, ROW], {}),
]


@pytest.fixture
def no_onnxruntime(monkeypatch):
    """Call it, and what is loaded from then on runs on NumPy."""

    def remove():
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
        monkeypatch.setattr(embedder, "_encoder", embedder._encoder.__wrapped__)

    return remove


def test_each_operator_gives_what_onnxruntime_gives(tmp_path):
    assert OPERATORS.keys() - {case[0] for case in CASES} == {"DynamicQuantizeLinear"}
    for case in CASES:
        path = saved(tmp_path / "model.onnx", *case)
        ours, theirs = (runtime(path).run({}) for runtime in (NumpyRuntime, OnnxRuntime))
        assert ours.shape == theirs.shape, case[0]
        assert ours.dtype == theirs.dtype or case[0] == "MatMulInteger", case[0]
        assert np.allclose(ours, theirs, atol=1e-6), case[0]


@pytest.mark.parametrize("x", [X, abs(X), -abs(X), 0 * X])
def test_activations_are_rounded_to_256_steps_with_one_at_zero(x):
    steps, scale, zero = OPERATORS["DynamicQuantizeLinear"](x)
    assert zero == 0 and (steps == steps.round()).all()
    assert np.ptp([0, *steps.flat]) == (255 if x.any() else 0)
    assert abs(steps * scale - x).max() <= scale / 2


@pytest.mark.meaning
def test_vectors_of_either_runtime_serve_the_other(no_onnxruntime):
    texts = ["a car", "Rotate the TLS certificate of the staging cluster", "Onion soup. " * 40]
    fast = embedder.load("default", download=True, notify=print)
    no_onnxruntime()
    plain = embedder.load("default", download=False, notify=print)
    vectors = plain.embed(texts)
    assert plain.space == fast.space
    assert isinstance(plain._encode._runtime, NumpyRuntime)
    for others in (fast.embed(texts), plain.embed(texts, batched=True)):
        assert min(np.vecdot(vectors, others)) > 0.98


@pytest.mark.meaning
def test_without_onnxruntime_search_goes_by_meaning(no_onnxruntime):
    locate(DEFAULT_MODEL, download=True, notify=print)
    no_onnxruntime()
    with Memory(project="shop", embedder="default", on_notice=pytest.fail) as memory:
        memory.facts.set("vehicle", "Drives a blue automobile")
        memory.facts.set("diet", "Eats no onions")
        assert memory.facts.find("which car?")[0].key == "vehicle"


@pytest.mark.meaning
@pytest.mark.parametrize(
    ("model", "told"),
    [
        (("Einsum", [X], {}), r"has the operator Einsum, .* `wellworn\[onnx\]`"),
        (("CumSum", [X, 1], {"reverse": 1}), "has the operator CumSum"),
        (("Softmax", [X], {}, 11), "has the operator Softmax"),
        (("Cast", [X], {"to": 10}), "has the operator Cast"),
        (b"", "is not an ONNX model"),
        (b"version https://git-lfs.github.com/spec/v1\n", "is not an ONNX model"),
        (message((7, bytes(200)))[:100], "is cut short"),
        (b"\x08", "is cut short"),
    ],
)
def test_a_model_that_numpy_cannot_run_is_named(tmp_path, no_onnxruntime, model, told):
    tokenizer = locate(DEFAULT_MODEL, download=True, notify=print).tokenizer
    (tmp_path / tokenizer.name).write_bytes(tokenizer.read_bytes())
    path = tmp_path / "model.onnx"
    path.write_bytes(model) if isinstance(model, bytes) else saved(path, *model)
    no_onnxruntime()
    with pytest.raises(EmbeddingError, match=told):
        embedder.load(str(tmp_path), download=False, notify=print)


def test_the_program_gets_its_blas_threads_back():
    code = """
import numpy, threading, threadpoolctl
from wellworn.text.embedding.runtimes import one_thread
def counts():
    return {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
def later():
    with one_thread():
        entered.set(), left.wait()
before, entered, left = counts(), threading.Event(), threading.Event()
with one_thread():
    assert counts() <= {1}
    (other := threading.Thread(target=later)).start(), entered.wait()
left.set(), other.join()
assert counts() == before
"""
    threads = {**os.environ, "OPENBLAS_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", code], check=True, env=threads)
