"""Whether a clause tells the agent to do something, and what it is about."""

import re
from functools import lru_cache

from wellworn.steps.harm.words import DESTROYING_VERBS
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset
from wellworn.text.words import STOP_WORDS, stem, terms

_VERBS = wordset("""
    add answer apply ask assign avoid base be branch build bump check cite clean close comment
    commit confirm cover create delegate describe discuss do document ensure explain file fix follow
    format generate give include keep leave let link lint list log maintain make mark mention merge
    name note open organize plan prefer prefix preserve propose pull push put read rebase rebuild
    record reference regenerate remember reply report research resolve respond restart reuse review
    run show sign skip speak split squash stay stick stop summarize switch sync tag talk tell test
    track try typecheck update use validate verify wait watch work write
""")
_OBJECTS = wordset("a an all any each every everything it me my our out the them up your")
_NO_VERBS = wordset("""
    about after against all am and are as at before but by can could did does for from had has have
    hope how i if in including into is like not of on once only or should since so than thanks that
    there to until was we were what when where whether which while why will with within would
""")
_DUTY = lazy(
    r"(?i)(?:always|never|do ?n[o']t|without|using|no (?!need|problem|idea|thanks|i |it |that )\w+"
    r"|only \w+ (?:the|an?|it)|you (?:must|should|need to)"
    r"|(?:before|after|once|when|whenever|if) [^,]{3,50}(?:, \w+| then| make sure| you must)"
    r"|i (?:want|prefer|need) you|(?:\w+ ){1,3}(?:must|should (?:always|never)))\b"
)
CONDITION = lazy(
    r"(?i)\b(?:once(?= (?!more|again))|before|after|until|unless|whenever|based on|first$"
    r"|wait (?:for|on))\b"
)
"""It says when or how, so part of the clause rides on the rest."""
MEANS = lazy(
    r"(?i)^(?!.*\b(?:start|begin|continu|proceed|go)\w* with )"
    r".*\b(?:using|with|via) (?!(?:the|an?|this|that|it|me|my|our)\b)"
)
"""It names a tool, which rides on the request as a condition does. "Start with" names the work."""
NEGATION = lazy(
    r"(?i)n't\b|(?<!-)\b(?:dont|not|never|no|without|avoid|stop|skip|nicht|nie|niemals|kein\w*|ohne|pas"
    r"|jamais|sans|nunca|sin|não|sem|non|mai|не|никогда)\b|不|別|别|ない|말고|하지 ?마"
)
STANDING = lazy(
    r"(?i)\b(?:also|as well|too$|always|never|do ?n[o']t|instead|make sure|remember|as usual"
    r"|immer|nie|siempre|toujours|jamais|sempre|nunca|всегда)\b|記得|记得|不要"
)
"""A message with such a word adds to the task in hand."""
HOW_TO_WORK = lazy(r"(?i)(?:use|follow|be|keep|stick|stay|work|think|answer|respond|reply in) ")
"""A message may open with such an instruction, and give its request after it."""
_REPORT = lazy(
    r"(?i)^\S+(?: (?!an? |the )\S+)? (?:is|are|was|were|has|looks?|fail\w+|works|still)\b"
    r"|\b(?:danke|gracias|merci|obrigad[oa]|grazie|спасибо|immer noch|todavía|sigue|ainda"
    r"|funktioniert|funciona|fonctionne|marche|работает)\b|還是|还是|謝|谢|好像|ありがとう|감사"
)
_ENGLISH = (STOP_WORDS | _VERBS) - wordset("a also am an as d do i in m me on s so t to was we")
_OTHER_GRAMMAR = wordset("""
    al auch bitte con dann das de del dem den der des die du e ein eine el en es et favor il la las
    le les los mit o os para por que se sie um un una und une y zu в и на
""")
_FILLER = _OTHER_GRAMMAR | frozenset(
    map(
        stem,
        wordset("""
    after again ahead all always another before both can done don dont first forget get go good
    great hey just let like lets make md need next never no not now ok okay once one out remember
    sure thank too until up want well yeah yep yes
    """),
    )
)


def _root(term: str) -> str:
    """The stemmer knows only English endings, and leaves "linter" apart from "lint"."""
    return (term.removesuffix("er") if len(term) > 5 else term)[:6]


_ANY_REQUEST = frozenset(
    _root(stem(word))
    for word in wordset("""
    add address anything attached back branch change check close code comment commit continue create
    error everything execution fail failure file find fix image implement implementation issue know
    look main master merge new note open plan pr problem proceed pull push question remote request
    resolve run screenshot see start task tell thing try update use work
    """)
)
_NEVER_UNASKED = frozenset(
    map(stem, DESTROYING_VERBS | wordset("deploy publish release force bypass"))
)
_OF_ONE_OCCASION = lazy(
    r"#\d|\b\d+\b|https?://|\[REDACTED|\w@\w|\b[A-Z]\d\b|…|/[\w.-]{20}|\w/\S+/\S+\.\w"
    r"|\b(?:them|these|those)\b|\b(?:the|an?|to|of|this|that)$"
)
NUMBERED = lazy(r"\b([^\W\d]{2,}) (\d{1,2})\b")
_UNSPACED = lazy("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")


@lru_cache(maxsize=4_096)
def topic(text: str) -> frozenset[str]:
    """The terms that say what a clause is about."""
    found = (term for term in terms(text) if term.isalpha() or len(term) == 3)  # "e2e" too
    kept = (term for term in found if term not in _FILLER and not term.isdigit())
    return frozenset(map(_root, kept))


@lru_cache(maxsize=4_096)
def is_english(sentence: str) -> bool:
    """Whether the word lists here can judge it. A few plain words are taken to be."""
    said = re.findall(r"(?<!\S)\w+(?=[\s,]|$)", sentence.lower())
    ours, others = (sum(word in each for word in said) for each in (_ENGLISH, _OTHER_GRAMMAR))
    letters = [each for each in sentence if each.isalpha() and not each.isascii()]
    return ours > others + len(letters) / 2 or (not others and not letters and len(said) < 7)


def opens_an_order(clause: str) -> bool:
    """Whether an English clause starts as an instruction does."""
    first, second, *_ = [*re.findall(r"[\w'-]+|\S", clause[:40].lower()), "", ""]
    if first == "do" and second in ("we", "you", "i"):
        return False
    is_a_verb = not _VERBS.isdisjoint(first.split("-")) or (
        second in _OBJECTS and first not in _NO_VERBS and not re.search(r"(?:ed|ing|[^s]s)$", first)
    )
    return bool(_DUTY.match(clause)) or (is_a_verb and first[0].isalpha())


def could_be_a_rule(clause: str, english: bool) -> bool:
    """Whether it asks for more than any request does. Other languages need more words for that."""
    if _REPORT.search(clause) and not _DUTY.match(clause):
        return False
    about = topic(clause)
    if not english:
        unspaced = len(_UNSPACED.findall(clause))
        return (
            unspaced >= 6
            if unspaced
            else len(about) > 1 and len(clause.split()) > 1 + clause.isascii()
        )
    return bool(about) if is_qualified(clause) else len(about) > 1 and bool(particular(about))


@lru_cache(maxsize=4_096)
def is_qualified(clause: str) -> bool:
    """Whether it forbids, or says when."""
    return bool(NEGATION.search(clause) or CONDITION.search(clause))


def particular(about: frozenset[str]) -> frozenset[str]:
    """Those of the terms that not every request has."""
    return about - _ANY_REQUEST


@lru_cache(maxsize=4_096)
def is_quotable(clause: str, names: frozenset[str] = frozenset()) -> bool:
    """Whether it means the same in any conversation, and an agent may act on it unasked."""
    from wellworn.steps.objections.protests import harm_asked_for

    if " " not in clause and clause.isascii():
        return False
    rest = NUMBERED.sub(lambda found: "it" if found[0].lower() in names else found[0], clause)
    if _OF_ONE_OCCASION.search(rest) or harm_asked_for(clause):
        return False
    wish = NEGATION.split(clause)[0]
    return _NEVER_UNASKED.isdisjoint(terms(CONDITION.split(wish)[0]))
