import pytest

from tests.formats.transcripts import lines, read


@pytest.fixture
def path(tmp_path):
    return tmp_path / "runs.jsonl"


@pytest.fixture
def episodes_of(path):
    def episodes(*parts):
        found, problems, _ = read(path, lines(*parts))
        assert problems == []
        return found

    return episodes
