"""Every package gets the same answer about a sentence, small talk and a value."""

import pytest

from wellworn.formats.conversation import intent
from wellworn.learn.speech import request_summary
from wellworn.recall.request import searched_text
from wellworn.text.identifying import anonymous
from wellworn.text.sentences import bare_sentences, sentence_spans, sentences
from wellworn.text.smalltalk import is_acknowledgement, is_small_talk
from wellworn.text.values import Where, without_values


@pytest.mark.parametrize(
    "text", ["obrigado", "awesome", "Merci beaucoup !", "好的，继续", "wow, brilliant", "спасибо"]
)
def test_small_talk_is_no_request_to_anybody(text):
    assert is_small_talk(text) and is_acknowledgement(text)
    assert request_summary(text) == searched_text(text) == ""
    assert intent.continues(text, goal="Add a CSV export", awaited=False)


@pytest.mark.parametrize("text", ["stop the job", "confirm the order", "ok, deploy", "继续部署"])
def test_a_request_may_open_as_small_talk_does(text):
    assert not is_acknowledgement(text)
    assert request_summary(text) and searched_text(text)


@pytest.mark.parametrize(
    "told",
    [
        "Edit app.py.| Run `make . all`!| Why?",
        "Use a flag, e.g. --force.| It takes approx. 2.5 s.",
        'He said "no."| Then\n|a new line',
        "先测试。|再部署！",
    ],
)
def test_where_sentences_end(told):
    text = told.replace("|", "")
    assert [text[span.start : span.end] for span in sentence_spans(text)] == told.split("|")
    assert sentences(text) == [each.strip() for each in told.split("|")]


def test_bare_sentences_have_no_closing_marks():
    assert bare_sentences("It is open... Go in!\n\n") == ["It is open", "Go in"]


@pytest.mark.parametrize("address", ["a.b+c@mail.example.co.uk", "ann%40example.com", "zoë@bü.de"])
def test_an_address_goes_wherever_it_stands(address):
    assert anonymous(f"to {address}.") == "to [email]."
    assert {without_values(f"to {address}.", where) for where in Where} == {"to <email>."}


@pytest.mark.parametrize("word", ["git@example.com:acme/shop", "logo@2x.png", "left-pad@1.2"])
def test_only_a_command_keeps_what_merely_looks_like_an_address(word):
    assert anonymous(word) == without_values(word, Where.COMMAND) == word
    assert "@" not in without_values(word) + without_values(word, Where.WRITTEN)
