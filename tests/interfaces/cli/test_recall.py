import json

import pytest

TLS = "Rotate the TLS certificate"


@pytest.fixture(autouse=True)
def one_procedure(memory):
    memory.procedures.add(TLS, ["certbot renew"])


def test_the_advice_alone_goes_to_stdout(wellworn):
    result = wellworn("recall", "rotate", "our", "TLS", "certs")
    assert "1. certbot renew" in result.stdout and "shares" not in result.stdout
    assert "shares 'rotate', 'tls', 'certs'" in result.stderr


def test_an_empty_recall_is_no_failure(wellworn):
    result = wellworn("recall", "bake bread")
    assert (result.exit_code, result.stdout) == (0, "") and "Nothing fits" in result.stderr


def test_json_names_an_offer_that_can_be_rated(wellworn):
    [offer] = json.loads(wellworn("recall", "-", "--json", stdin=TLS).stdout)["procedures"]
    assert offer["procedure"]["goal"] == TLS
    assert wellworn("rate", offer["id"], "helped").exit_code == 0


def test_explain_shows_the_signals_and_the_reason(wellworn):
    shown = wellworn("recall", "rotate this huge holiday photo", "--explain").stdout
    assert "CONFIDENCE" in shown and TLS in shown and "none: its confidence" in shown


def test_a_bad_limit_is_a_wrong_call(wellworn):
    assert wellworn("recall", TLS, "--limit", "-1").exit_code == 2


def test_reindex_fails_when_the_model_cannot_be_had(wellworn, monkeypatch):
    assert "words alone" in wellworn("reindex").stdout
    monkeypatch.setenv("WELLWORN_EMBEDDER", "/no/model")
    result = wellworn("reindex")
    assert result.exit_code == 1 and "/no/model" in result.stderr
