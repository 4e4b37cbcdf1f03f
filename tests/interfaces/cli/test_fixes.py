import json

import pytest
from click.testing import CliRunner

from wellworn.interfaces.cli.main import cli


@pytest.fixture
def wellworn(store_address):
    def run(*arguments, stdin=None):
        options = ["--store", store_address, "--project", "shop"]
        return CliRunner().invoke(cli, [*options, *arguments], stdin, catch_exceptions=False)

    return run


@pytest.fixture
def fix_id(wellworn):
    added = wellworn("fixes", "add", "No module named <module>", "Run uv add <module>.", "--json")
    return json.loads(added.stdout)["id"][:8]


def test_an_error_is_taken_from_arguments_or_stdin(wellworn, fix_id):
    assert "Run uv add yaml." in wellworn("fix", "No", "module", "named", "yaml").stdout
    piped = wellworn("fix", "-c", "make", stdin="building\nImportError: No module named toml\n")
    assert "Run uv add toml." in piped.stdout


def test_the_offer_that_is_printed_can_be_rated(wellworn, fix_id):
    offer = wellworn("fix", "No module named yaml").stdout.split()[-1].rstrip(")")
    assert wellworn("rate", offer, "helped").exit_code == 0
    assert "it helped 1 of 1 time." in wellworn("fixes", "show", fix_id).stdout


def test_an_unknown_error_is_no_failure_but_no_error_is_a_wrong_call(wellworn):
    unknown = wellworn("fix", "the oven is cold")
    assert (unknown.exit_code, unknown.stdout) == (0, "")
    assert json.loads(wellworn("fix", "the oven is cold", "--json").stdout) == []
    assert wellworn("fix", stdin="").exit_code == 2


def test_a_fix_is_listed_edited_retired_and_forgotten(wellworn, fix_id):
    wellworn("fixes", "edit", fix_id, "--remedy", "Ask first.")
    assert "Ask first." in wellworn("fixes").stdout
    wellworn("fixes", "retire", fix_id)
    assert fix_id not in wellworn("fixes", "list").stdout
    assert fix_id in wellworn("fixes", "list", "--retired").stdout
    wellworn("fixes", "forget", fix_id)
    assert wellworn("fixes", "show", fix_id).exit_code == 1
