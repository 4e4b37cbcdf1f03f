"""One face for every embedding model: checked unit vectors, and a name for their space."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from wellworn.errors import EmbeddingError
from wellworn.text.embedding import Encode
from wellworn.text.embedding.calibration import PROCEDURES, REQUESTS, Chance
from wellworn.text.embedding.files import DEFAULT_MODEL, ModelFiles, locate
from wellworn.text.embedding.onnx import OnnxEncoder
from wellworn.text.embedding.recent import Recent
from wellworn.text.embedding.vectors import Vectors, unit
from wellworn.text.words import LAST_LATIN, spelled_out

_DEFAULT_DIMENSIONS = 384
_SAMPLE_BYTES = 65_536


class Embedder:
    space: str
    """Equal for two embedders only if their vectors can be compared."""
    dimensions: int
    chance: Chance | None
    """What rescales its cosines; the default model needs none."""

    def __init__(self, encode: Encode, name: str, *, is_default: bool = False) -> None:
        self._encode = encode
        # Another network may take no padding, or only one text.
        self._batched = encode.batched if is_default and isinstance(encode, OnnxEncoder) else encode
        self.name = name
        self.recent = Recent(0)
        self._latin_only = is_default
        self.dimensions, self.chance, habits = _DEFAULT_DIMENSIONS, None, ""
        if not is_default:
            samples = [*REQUESTS, *PROCEDURES]
            vectors = self._checked(partial(encode, samples), len(samples))
            requests, probes = np.split(vectors, [len(REQUESTS)])
            self.dimensions, self.chance = vectors.shape[1], Chance.of(requests, probes)
            # Where a vector peaks survives the noise of a remote service or another CPU.
            habits = f"{probes.argmax(axis=1).tolist()}{probes.argmin(axis=1).tolist()}"
        if isinstance(encode, OnnxEncoder):
            habits = _fingerprint(encode.network)
        self.space = hashlib.sha256(f"{name} {self.dimensions} {habits}".encode()).hexdigest()[:16]

    def embed(self, texts: Sequence[str], *, batched: bool = False) -> Vectors:
        """`batched` halves the default model's time for short texts, and shifts them a little."""
        if not (self.recent.most and texts):
            return self._embedded(texts, batched)
        found = {text: self.recent.get(text) for text in texts}
        if new := [text for text, vector in found.items() if vector is None]:
            for text, vector in zip(new, self._embedded(new, batched), strict=True):
                is_exact = not batched or len(new) == 1
                found[text] = self.recent.put(text, vector) if is_exact else vector
        return np.array([found[text] for text in texts])

    def _embedded(self, texts: Sequence[str], batched: bool) -> Vectors:
        encode = self._batched if batched else self._encode
        spelled = [spelled_out(text) for text in texts]
        vectors = self._checked(partial(encode, spelled), len(spelled))
        if vectors.shape[1] != self.dimensions:
            raise EmbeddingError(
                f"the embedder {self.name} gave {vectors.shape[1]} numbers for a text, "
                f"and {self.dimensions} before"
            )
        return vectors

    def begin(self, text: str) -> Callable[[], Vectors]:
        """What gives `embed([text])`. Our encoder starts now; a caller's keeps to its thread."""
        if not isinstance(self._encode, OnnxEncoder) or self.recent.get(text) is not None:
            return partial(self.embed, [text])
        wait = self._encode.begin(spelled_out(text))
        return lambda: self.recent.put(text, self._checked(lambda: [wait()], 1)[0])[None]

    def reads(self, text: str) -> bool:
        """The default model finds any two texts alike if they share a script other than Latin."""
        if text.isascii() or not self._latin_only:
            return True
        latin = [letter <= LAST_LATIN for letter in text if letter.isalpha()]
        return 2 * sum(latin) >= len(latin)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be no slip of the keys."""
        return isinstance(self._encode, OnnxEncoder) and self._encode.knows(word)

    def is_common(self, word: str) -> bool:
        """Whether it is a word with a meaning, and no name or code."""
        return word.isalpha() and (not isinstance(self._encode, OnnxEncoder) or self.knows(word))

    def _checked(self, encode: Callable[[], Iterable[object]], count: int) -> Vectors:
        try:
            vectors = np.array(list(encode()), dtype=np.float32)
        except Exception as error:  # the caller's own code, or a native library
            raise EmbeddingError(f"the embedder {self.name} failed: {error!r:.200}") from error
        shaped = vectors.ndim == 2 and len(vectors) == count and vectors.size
        if not shaped or not np.isfinite(vectors).all():
            raise EmbeddingError(
                f"the embedder {self.name} must return one list of finite numbers for each text"
            )
        return unit(vectors)


def load(choice: str | Encode, *, download: bool, notify: Callable[[str], None]) -> Embedder:
    """The embedder for "default", a model's name, a folder or a function."""
    if not isinstance(choice, str):
        return Embedder(choice, getattr(choice, "__qualname__", type(choice).__qualname__))
    name = DEFAULT_MODEL if choice == "default" else choice
    files = locate(name, download=download, notify=notify)
    encoder = _encoder(files, _written_at(files))
    return Embedder(encoder, name, is_default=name == DEFAULT_MODEL)


@lru_cache(maxsize=1)
def _encoder(files: ModelFiles, written_at: object) -> OnnxEncoder:
    """A program that opens a memory for each request or project loads the model only once."""
    return OnnxEncoder(files)


def _written_at(files: ModelFiles) -> tuple[int, ...]:
    return tuple(path.stat().st_mtime_ns for path in astuple(files) if path)


def _fingerprint(network: Path) -> str:
    """Tells sets of weights apart without reading them whole."""
    size = network.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with network.open("rb") as file:
        for quarter in range(4):
            file.seek(size * quarter // 4)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()
