"""A sentence encoder in the ONNX format, run on the CPU."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from wellworn.errors import EmbeddingError
from wellworn.text.embedding import GET_ONNXRUNTIME, worker_thread
from wellworn.text.embedding.files import ModelFiles
from wellworn.text.embedding.network import UnsupportedError
from wellworn.text.embedding.runtimes import runtime_for

MAX_TOKENS = 256
"""What small encoders are trained on; attention past that costs much and adds little."""
_MAX_CHARACTERS = MAX_TOKENS * 16
_MAX_PADDING = 16  # tokens; starting a run costs about as much


class OnnxEncoder:
    def __init__(self, files: ModelFiles) -> None:
        self.network = files.network
        try:
            self._load(files)
        except UnsupportedError as error:
            raise EmbeddingError(
                f"the model in {files.tokenizer.parent} has {error}, {GET_ONNXRUNTIME}"
            ) from error
        except Exception as error:  # onnxruntime's errors share no base but Exception
            cause = str(error).partition("\n")[0][:200]
            if isinstance(error, ImportError):
                raise EmbeddingError(f"what runs the model cannot be loaded ({cause})") from error
            raise EmbeddingError(
                f"the model in {files.tokenizer.parent} cannot be loaded ({cause}); "
                "replace it, or delete it to have it fetched again"
            ) from error

    def _load(self, files: ModelFiles) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._runtime = runtime_for(files.network)
        pooling = json.loads(files.pooling.read_bytes()) if files.pooling else {}
        self._first_token_only = bool(pooling.get("pooling_mode_cls_token"))

    def __call__(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        # One at a time: a quantised network scales by the batch, which would shift the vectors.
        return [self._pooled(self._run([self._tokens(text)])()[0]) for text in texts]

    def batched(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Nearly the same vectors, and for short texts in far less time."""
        tokens = [self._tokens(text) for text in texts]
        found = {}
        for batch in _batches([*map(len, tokens)]):
            outputs = self._run([tokens[i] for i in batch])()
            for output, i in zip(outputs, batch, strict=True):
                found[i] = self._pooled(output if output.ndim == 1 else output[: len(tokens[i])])
        return [found[i] for i in range(len(texts))]

    def knows(self, word: str) -> bool:
        """Whether the model has a token for the whole word, as it has for common ones."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def begin(self, text: str) -> Callable[[], NDArray[np.float32]]:
        """Start on a text in the background, and return what waits for its vector."""
        wait = worker_thread.begin(self._run([self._tokens(text)]))
        return lambda: self._pooled(wait()[0])

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids)

    def _run(self, rows: list[list[int]]) -> Callable[[], NDArray[np.float32]]:
        ids, mask, zeros = np.zeros((3, len(rows), max(map(len, rows))), np.int64)
        for i, row in enumerate(rows):
            ids[i, : len(row)], mask[i, : len(row)] = row, 1
        known = {"input_ids": ids, "attention_mask": mask}
        feed = {name: known.get(name, zeros) for name in self._runtime.inputs}
        return partial(self._runtime.run, feed)

    def _pooled(self, output: NDArray[np.float32]) -> NDArray[np.float32]:
        if output.ndim == 1:  # the network pools for itself
            return output
        # The sum points the same way as the mean, and only directions are kept.
        pooled: NDArray[np.float32] = output[0] if self._first_token_only else np.add.reduce(output)
        return pooled


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """The places of texts of about one length, so that padding costs less than a run saves."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = sum(lengths[i] - lengths[each] for each in batch)
        if batch and (padding > _MAX_PADDING or (len(batch) + 1) * lengths[i] > MAX_TOKENS):
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
