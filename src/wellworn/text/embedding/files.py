"""Where a model's files are: in a folder, in the Hugging Face cache, or still to be fetched."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wellworn.errors import EmbeddingError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
# Quantised weights first: a quarter of the size, twice the speed, and nearly the same ranking.
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class ModelFiles:
    tokenizer: Path
    network: Path
    pooling: Path | None


def locate(name: str, *, download: bool, notify: Callable[[str], None]) -> ModelFiles:
    """The files of the model that `name` stands for. Only a missing one touches the network."""
    folder = Path(name).expanduser()
    # A bare `owner/name` is never a folder: the repository being worked in could supply one.
    if not _HUB_NAME.fullmatch(name):
        if files := _in_folder(folder):
            return files
        raise EmbeddingError(
            f"{name} is neither a model's name (owner/name) nor a folder with {TOKENIZER} "
            "and model.onnx"
        )
    if files := _cached(name):
        return files
    if not download:
        raise EmbeddingError(f"{name} has not been fetched yet; `wellworn reindex` fetches it")
    notify(f"Fetching the embedding model {name} from Hugging Face, once.")
    return _fetched(name)


def _in_folder(folder: Path) -> ModelFiles | None:
    networks = [folder / network for network in NETWORKS if (folder / network).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        return None
    pooling = folder / POOLING
    return ModelFiles(folder / TOKENIZER, networks[0], pooling if pooling.is_file() else None)


def _cache() -> Path:
    """The hub client's cache, found without the third of a second that importing it takes."""
    if chosen := os.environ.get("HF_HUB_CACHE"):
        return Path(chosen).expanduser()
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("HF_HOME") or Path(caches, "huggingface")).expanduser() / "hub"


def _cached(name: str) -> ModelFiles | None:
    snapshots = _cache() / f"models--{name.replace('/', '--')}" / "snapshots"
    return next(filter(None, map(_in_folder, sorted(snapshots.glob("*")))), None)


def _fetched(name: str) -> ModelFiles:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    try:
        tokenizer = _download(name, TOKENIZER, required=True)
        network = next(filter(None, (_download(name, file) for file in NETWORKS)), None)
        pooling = None if name == DEFAULT_MODEL else _download(name, POOLING)
    except Exception as error:  # the client lets its transport's errors through, of many families
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise EmbeddingError(f"{name} could not be fetched ({cause})") from error
    if tokenizer is None or network is None:
        raise EmbeddingError(f"{name} has none of the files {', '.join(NETWORKS)}")
    return ModelFiles(tokenizer, network, pooling)


def _download(name: str, file: str, *, required: bool = False) -> Path | None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        # Asked once first: offline, a download would retry for half a minute in every process.
        get_hf_file_metadata(hf_hub_url(name, file))
    except HfHubHTTPError as error:
        if not required and error.response.status_code in (403, 404):  # mirrors say either
            return None
        raise
    return Path(hf_hub_download(name, file, cache_dir=_cache()))
