from pathlib import Path
from unittest import mock

import pytest
from snowballstemmer.english_stemmer import EnglishStemmer

from wellworn.text.words import stem, terms, words


@pytest.mark.parametrize(
    "forms",
    [
        "migrate migrates migrated migrating migration migrations",
        "deploy deploys deployed deployment",
        "fail fails failed failing failure failures",
        "commit commits committed committing",
        "cache caches cached caching",
        "dependency dependencies",
        "query queries queried",
        "try tries tried",
        "install installs installed installing",
        "configure configured configuring configuration config",
        "verify verified verification",
        "use uses used using",
        "process processes processed",
        "fix fixes fixed",
        "add adds added adding",
    ],
)
def test_the_forms_of_a_word_share_a_term(forms):
    assert len(set(terms(forms))) == 1


def test_the_stemmer_in_python_gives_the_same_terms():
    text = Path(__file__).parents[2].joinpath("README.md").read_text("utf-8")
    python = EnglishStemmer()
    with mock.patch("wellworn.text.words.stemmer", return_value=python):
        theirs = [stem.__wrapped__(word) for word in words(text)]
    assert theirs == [*map(stem, words(text))] != words(text)


def test_words_that_only_look_alike_stay_apart():
    assert len(set(terms("string str comment com speed spe status statue"))) == 8


def test_stop_words_are_left_out():
    assert terms("Can you do it for me, please?") == []


def test_identifiers_and_paths_give_their_parts():
    assert words("src/getUser_id.py HTTPServer") == [
        *["src", "getuser", "get", "user", "id", "py"],
        *["httpserver", "http", "server"],
    ]


def test_language_names_keep_their_signs():
    assert terms("C++ or c#") == ["c++", "c#"]


def test_accents_and_wide_letters_are_folded():
    assert words("Café ＡＰＩ") == ["cafe", "api"]


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("运行数据库迁移", "部署前先运行数据库迁移"),
        ("データベース", "先にデータベースをmigrateする"),
    ],
)
def test_text_without_spaces_is_found_by_a_part(part, whole):
    assert set() < set(terms(part)) < set(terms(whole))


def test_a_blob_is_no_word():
    assert words("x" * 5000 + " ok") == ["ok"]
