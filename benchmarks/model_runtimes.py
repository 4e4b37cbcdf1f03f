"""The default model's CPU time on NumPy against onnxruntime, which must be installed.

python benchmarks/model_runtimes.py
"""

import time
from statistics import median

import numpy as np

from wellworn.text.embedding.files import DEFAULT_MODEL, locate
from wellworn.text.embedding.runtimes import NumpyRuntime, OnnxRuntime

SHAPES = ((1, 15), (1, 200), (16, 15))  # texts, and tokens in each
ROUNDS = 9


def timed(call, argument):
    before = time.process_time()
    result = call(argument)
    return (time.process_time() - before) * 1000, result


def report(what, ours, theirs):
    print(f"{what:<22}{ours:>8.1f}{theirs:>13.1f}{ours / theirs:>7.2f}")


def main():
    path = locate(DEFAULT_MODEL, download=True, notify=print).network
    loads, runtimes = zip(*(timed(each, path) for each in (NumpyRuntime, OnnxRuntime)), strict=True)
    print(f"{'CPU ms':<22}{'NumPy':>8}{'onnxruntime':>13}{'ratio':>7}")
    report("loading", *loads)
    for shape in SHAPES:
        ids = np.random.default_rng(0).integers(1_000, 9_000, shape)
        feed = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        rounds = [[timed(each.run, feed)[0] for each in runtimes] for _ in range(ROUNDS)]
        report("{} of {} tokens".format(*shape), *map(median, zip(*rounds, strict=True)))


if __name__ == "__main__":
    main()
