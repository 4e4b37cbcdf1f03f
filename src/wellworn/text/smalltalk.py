"""Turns that steer a conversation and name no task. Cheap to import: hooks ask here first."""

from functools import cache

from wellworn.text.patterns import lazy
from wellworn.text.words import LAST_LATIN, STOP_WORDS, parts, stem, terms, words

_LONGEST = 200  # characters; nobody chats at greater length without naming something

# Phrases, separated by commas.
PRAISE = """
    thanks, thank you, thanks a lot, thanks so much, thank you so much, thank you very much, thx,
    thanks very much, ty, tyvm, cheers, great, perfect, nice, awesome, excellent, lgtm, well done,
    looks good, look good, looks great, looks right, good job, nice job, great job, good work,
    nice work, great work, that works, it works, this works, that worked, it worked, this worked,
    it all works, that fixed it, that did it, works now, 👍, 🎉, gracias, perfecto, genial, merci,
    merci beaucoup, parfait, danke, danke schön, perfekt, super, obrigado, obrigada, perfeito,
    grazie, perfetto, bedankt, спасибо, отлично, 谢谢, 很好, 完美, 太好了, ありがとう,
    ありがとうございます, 完璧, 完璧です, 고마워, 고마워요, 감사합니다
"""
POLITE = """
    ok, okay, k, kk, alright, all right, right, cool, good, fine, hm, hmm, hmmm, um, umm, oh, ah,
    well, so, whoops, oops, sorry, hi, hello, hey, please, pls, now, then, next, just, and, can you,
    could you, would you, will you, can we, could we, would we, will we, let's, lets, i'd like to,
    i would like to, i'd like you to, i would like you to, hola, vale, bueno, por favor, ahora,
    bonjour, salut, maintenant, s'il te plaît, s'il vous plaît, s'il te plait, s'il vous plait,
    hallo, bitte, jetzt, gut, olá, agora, ciao, привет, пожалуйста, теперь, ок, хорошо, 你好, 请,
    现在, 好的, 好吧, こんにちは, では, お願いします, 안녕하세요
"""
ASSENT = """
    y, yes, yeah, yea, yep, yup, sure, go on, go ahead, go for it, do it, proceed, continue,
    carry on, keep going, try again, sounds good, agreed, approved, done, exactly, sí, claro, dale,
    adelante, continua, continúa, sigue, hazlo, oui, d'accord, vas-y, continuez, ja, genau, weiter,
    mach weiter, mach das, mach es, sim, pode, sì, vai, procedi, ga door, tak, evet, devam,
    devam et, да, давай, продолжай, 是的, 继续, 没问题, 嗯, はい, うん, 続けて, 進めて,
    続けてください, 進めてください, 계속, 계속해, 계속해줘
"""
LONE_ASSENT = "do, resume, retry, confirm, confirmed, correct, si, 好, 是, 对, 可以, 네, 응"
"""With more words after it, each of these asks for something."""
_REACTIONS = """
    yo, bye, goodbye, good morning, good afternoon, good evening, good night, plz, lol, haha, wow,
    eh, uh, ugh, huh, mate, aye, indeed, agree, absolutely, definitely, of course, no, nope, nah,
    nein, non, not, never mind, nevermind, nvm, maybe, perhaps, amazing, brilliant, lovely,
    wonderful, sweet, sgtm, go, stop
"""

# Words that name no task, though a task may have them.
_COURTESIES = """
    hi hello hey morning afternoon evening night cheers thanks thx ty pls sorry oops welcome
    appreciate ah oh um hm hmm yes yeah yep yup ok okay sure alright fine right correct exactly
    agreed course no nope not never mind maybe good great nice cool awesome perfect excellent lgtm
    wrong bad better best well much lot job love like prefer happy
"""
_STEERING = """
    go ahead proceed continue carry keep resume next stop wait hold pause hang finish done skip
    try retry again redo undo back forget ignore leave let lets start over instead anyway
    look sound seem make sense work worked think thought guess know see got get understand mean
    meant say said tell told ask asked want need help explain elaborate clarify summarize
    summarise summary recap repeat fix change changed happen happened use take pick choose give
    follow recommend bother care careful concise whatever
    don doesn didn isn wasn aren won wouldn shouldn couldn cant dont didnt doesnt thats whats im
"""
_POINTING = """
    all both each either neither none any anything everything nothing something else other another
    same one two three four five first second third last latter former previous above earlier
    before after
    option choice way approach idea plan suggestion answer question message thing stuff step part
    now later today yet still already actually really quite too more less bit little only though
    simple simpler short shorter brief quick quickly detail sec moment minute time far up out off
"""
_EMPTY = f"{PRAISE} {_COURTESIES} {_REACTIONS} {_STEERING} {_POINTING}"
_ACKNOWLEDGING = f"{_COURTESIES} {_REACTIONS} continue proceed"
_LONGEST_PHRASE = 10  # words, or characters of an unspaced script
_REFERRING = frozenset({"it", "that", "this", "those", "them", "same", "again", "too", "also"})
_HOW_IT_STANDS = lazy(
    r"\b(?:(?:any|an|quick) updates?|updates? (?:on|about)|(?:status|progress) (?:of|on|with)"
    r"|(?:any|the) (?:news|status|progress|word)|heard? (?:back|anything)|still waiting|checking in"
    r"|happen(?:ed|ing) (?:to|with)|(?:finished|done) yet|how far|resume|continue with)\b"
)
_AROUND_A_SUBJECT = "latest stand wonder left come along gone through ready complete getting going"
_MAX_IN_A_FOLLOW_UP = 2  # words of its own


def _stems(text: str) -> list[str]:
    """The terms, less lone letters and small numbers, which only pick an option."""
    return [
        stem(word)
        for word in words(text)
        if word not in STOP_WORDS and not (word.isascii() and len(word) <= 2 and word.isdigit())
        if len(word) > 1 or not word.isascii()
    ]


def _unlisted(stems: list[str], listed: str) -> list[str]:
    """The stems that no listed word has."""
    return [each for each in stems if each not in _listed_stems(listed, each.isascii())]


@cache
def _listed_stems(listed: str, latin_only: bool) -> frozenset[str]:
    """The stems of a word list. Its other scripts would cost every hook 10 ms."""
    kept = (word for word in listed.split() if not latin_only or max(word) <= LAST_LATIN)
    return frozenset(terms(" ".join(kept)))


def is_small_talk(text: str) -> bool:
    """Whether the text has no word that could name a task: "thanks", "the second one"."""
    if len(text) > _LONGEST:
        return False
    return not _unlisted(_stems(text), _EMPTY) or is_acknowledgement(text)


def is_acknowledgement(text: str) -> bool:
    """Whether it only greets, thanks, agrees or declines, and so could not even be a goal."""
    if len(text) > _LONGEST:
        return False
    said, reached = _tokens(text), {0}
    for start, word in enumerate(said):
        if start in reached:
            ends = range(start + 1, min(start + _LONGEST_PHRASE, len(said)) + 1)
            reached.update(end for end in ends if said[start:end] in _phrases())
            if not _stems(word) and word.isascii():
                reached.add(start + 1)
    return len(said) in reached


@cache
def _phrases() -> frozenset[tuple[str, ...]]:
    every = ",".join([PRAISE, POLITE, ASSENT, LONE_ASSENT, _REACTIONS])
    return frozenset(map(_tokens, every.split(",")))


def _tokens(text: str) -> tuple[str, ...]:
    """The words, or the characters of an unspaced script."""
    apart = text if text.isascii() else "".join(f" {c} " if c >= "\u3040" else c for c in text)
    return tuple(parts(apart))


def subject_of(text: str) -> set[str]:
    """The stems by which a short request names some work: "hi, any news on my *refund*?".

    A single word names it only where the request asks how it stands, or to go on with it.
    """
    if len(text) > _LONGEST:
        return set()
    rest, asks = _HOW_IT_STANDS.subn(" ", text.lower())
    named = {*_unlisted(_stems(rest), f"{_EMPTY} {_AROUND_A_SUBJECT}")}
    return named if asks or len(named) > 1 else set()


def is_follow_up(text: str) -> bool:
    """Whether it asks for something but leans on the turn before: "do the same for staging"."""
    if len(text) > _LONGEST or _REFERRING.isdisjoint(words(text)):
        return False
    stems = _stems(text)
    own = _unlisted(stems, _EMPTY)
    if not own:
        return bool(stems) and _unlisted(stems, _ACKNOWLEDGING) == stems
    return len(own) <= _MAX_IN_A_FOLLOW_UP
