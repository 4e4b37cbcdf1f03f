import os
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from wellworn.errors import EmbeddingError
from wellworn.text.embedding import calibration, embedder
from wellworn.text.embedding.embedder import load
from wellworn.text.embedding.files import DEFAULT_MODEL, locate


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """Where an empty cache would hold the model `owner/tiny`."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    folder = tmp_path / "models--owner--tiny/snapshots/0abc"
    (folder / "onnx").mkdir(parents=True)
    return folder


def test_a_model_is_fetched_once_and_in_plain_sight(snapshot, monkeypatch):
    from huggingface_hub.errors import HfHubHTTPError

    def ask(url):
        if not url.endswith(("tokenizer.json", "onnx/model.onnx")):
            raise HfHubHTTPError("missing", response=Mock(status_code=404, headers={}))

    def download(name, file, revision, cache_dir):
        (snapshot / file).touch()
        return snapshot / file

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", ask)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    notices = []
    found = [locate("owner/tiny", download=True, notify=notices.append) for _ in range(2)]
    assert found[0] == found[1] and found[0].network == snapshot / "onnx/model.onnx"
    assert len(notices) == 1 and "owner/tiny" in notices[0]


def whole(snapshot):
    (snapshot / "onnx").mkdir(parents=True, exist_ok=True)
    for file in ("tokenizer.json", "onnx/model.onnx"):
        (snapshot / file).touch()
    return snapshot


def test_the_snapshot_is_the_latest_and_of_the_default_model_the_pinned(snapshot, tmp_path):
    latest = whole(whole(snapshot).with_name("9def"))
    (snapshot.parents[1] / "refs").mkdir()
    (snapshot.parents[1] / "refs" / "main").write_text(latest.name)
    assert locate("owner/tiny", download=False, notify=print).tokenizer.parent == latest
    whole(tmp_path / f"models--{DEFAULT_MODEL.replace('/', '--')}" / "snapshots" / "0abc")
    with pytest.raises(EmbeddingError, match="not been fetched"):
        locate(DEFAULT_MODEL, download=False, notify=print)


def test_the_cache_is_found_where_the_hub_client_finds_it(snapshot, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_CACHE")
    monkeypatch.setenv("MODELS", str(tmp_path))
    monkeypatch.setenv("HUGGINGFACE_HUB_CACHE", "$MODELS")
    folder = whole(snapshot)
    assert locate("owner/tiny", download=False, notify=print).tokenizer.parent == folder


def test_offline_the_hub_is_asked_once_and_the_cause_is_named(snapshot, monkeypatch):
    ask = Mock(side_effect=OSError("the network is down"))
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", ask)
    with pytest.raises(EmbeddingError, match="the network is down"):
        load("owner/tiny", download=True, notify=print)
    assert ask.call_count == 1


def test_half_a_model_is_not_used_and_a_damaged_one_is_named(snapshot):
    (snapshot / "tokenizer.json").write_text("{")
    with pytest.raises(EmbeddingError, match="not been fetched"):
        load("owner/tiny", download=False, notify=print)
    (snapshot / "onnx/model.onnx").write_text("cut short")
    with pytest.raises(EmbeddingError, match="0abc cannot be loaded"):
        load("owner/tiny", download=False, notify=print)


@pytest.mark.meaning
def test_a_model_loads_from_a_folder_into_a_space_of_its_own():
    default = load("default", download=True, notify=print)
    folder = locate(DEFAULT_MODEL, download=False, notify=print).tokenizer.parent
    copy = load(str(folder), download=False, notify=print)
    car, automobile, soup = copy.embed(["a car", "an automobile", "onion soup"])
    assert car @ automobile > 0.7 > 0.3 > car @ soup
    assert copy.space != default.space
    assert copy.chance == pytest.approx(calibration.DEFAULT, abs=0.02)


@pytest.mark.meaning
def test_a_model_that_finds_everything_alike_is_put_on_the_default_scale():
    default = load("default", download=True, notify=print)
    crowded = load(
        lambda texts: np.pad(default.embed(texts), ((0, 0), (0, 1)), constant_values=2),
        download=False,
        notify=print,
    )
    texts = ["a car", "an automobile", "onion soup"]
    usual, high = (each.embed(texts) @ each.embed(texts[:1])[0] for each in (default, crowded))
    assert min(high) > 0.8
    assert [*map(crowded.chance.rescaled, high)] == pytest.approx(usual, abs=0.02)


@pytest.mark.meaning
def test_a_cached_model_needs_no_hub_client_and_sends_no_telemetry():
    load("default", download=True, notify=print)
    code = (
        "import os, sys\n"
        "from wellworn.text.embedding.embedder import load\n"
        "load('default', download=True, notify=sys.exit).embed(['a car'])\n"
        "assert 'huggingface_hub' not in sys.modules\n"
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_model_is_loaded_once_and_again_when_its_files_change(snapshot, monkeypatch):
    monkeypatch.setattr(embedder, "OnnxEncoder", encoder := Mock())
    monkeypatch.setattr(embedder, "Embedder", Mock())
    (snapshot / "tokenizer.json").touch()
    (snapshot / "onnx/model.onnx").touch()
    for written_at, loads in ((1, 1), (1, 1), (2, 2)):
        os.utime(snapshot / "onnx/model.onnx", (written_at, written_at))
        load("owner/tiny", download=False, notify=print)
        assert encoder.call_count == loads


def test_a_runtime_that_cannot_be_loaded_is_not_blamed_on_the_model(snapshot, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    (snapshot / "tokenizer.json").touch()
    (snapshot / "onnx/model.onnx").touch()
    with pytest.raises(EmbeddingError, match=r"what runs the model cannot be loaded .*tokenizers"):
        load("owner/tiny", download=False, notify=print)
