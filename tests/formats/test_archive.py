import json

import pytest

from wellworn.errors import FormatError
from wellworn.formats import archive

RECORD = archive.ExportRecord("fact", {"key": "plan"})


def rewritten(tmp_path, change):
    path = tmp_path / "export.jsonl"
    path.write_text("".join(change(line) for line in archive.lines_of("shop", [RECORD])))
    return path


def test_the_order_of_keys_makes_no_difference(tmp_path):
    path = rewritten(tmp_path, lambda x: json.dumps(dict(reversed(json.loads(x).items()))) + "\n")
    assert [record for _, record in archive.read(path)] == [RECORD]


def test_a_damaged_header_is_not_taken_for_a_newer_one(tmp_path):
    path = rewritten(tmp_path, lambda line: line.replace('"format":', '"format":"1","was":'))
    with pytest.raises(FormatError, match="not a number"):
        list(archive.read(path))


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: "".join(lines).replace("\n", "\r\n").encode("utf-16"),  # PowerShell's `>`
        lambda lines: "".join(lines).encode("utf-8-sig"),
        lambda lines: json.dumps(list(map(json.loads, lines)), indent=2).encode(),  # `jq -s`
    ],
)
def test_an_export_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "export.jsonl").write_bytes(saved(archive.lines_of("shop", [RECORD])))
    assert [record for _, record in archive.read(path)] == [RECORD]
