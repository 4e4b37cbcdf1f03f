"""Patterns, in several languages, for a message that answers or refers to earlier work."""

import re

from wellworn.text import smalltalk


def _any(*lists: str) -> str:
    """A pattern for any of the comma-separated phrases. Spaced scripts match whole words only."""
    phrases = [phrase.strip() for phrase in ",".join(lists).split(",")]
    either = "|".join(sorted(phrases, key=len, reverse=True))
    return rf"(?:{either})(?:(?<=[\u3040-\u9fff\uac00-\ud7af])|(?![\w'/-]|\.\w))"


_PRAISE, _POLITE = _any(smalltalk.PRAISE), _any(smalltalk.POLITE)
_ASSENT = rf"(?:{_any(smalltalk.ASSENT)}|{_any(smalltalk.LONE_ASSENT)}(?=\W*$|[,.!，。！]))"
_DISSENT = _any(
    "no(?=\\s*[\\x2c.!-]|$| (?:i|it|that|the|don't|not|use|need|wait|thanks)\\b), nope, nah, not",
    "don'?t, wait, hang on, hold on, stop(?=\\W*$|[\\x2c.!]), actually, but, rather, instead, also",
    "undo, never ?mind, i meant?, almost, wrong(?=\\W*$|[\\x2c.!]), one more thing, back to",
    "pero, también, espera, non(?=[\\x2c.!]|$), mais, plutôt, attends, nein, aber, doch, warte",
    "nicht, auch, não(?=[\\x2c.!]|$), mas, também, ma, anche, nee, nie, нет, но, не так, также",
    "不对, 不是, 不要, 不行, 但是, 还有, 等等, いいえ, いや, 違う, 違います, でも, 아니",
)
_DELIVERY = _any(
    "(?:git )?(?:commit|push)(?! (?:hooks?|messages?|notifications?|fails?|failed|is)\\b)",
    "ship it, amend, merge it, (?:do|make|create) (?:an? |the )(?:\\w+ )?commit",
    "(?:(?:open|create|make|raise|submit) (?:an? |the )?)(?:draft )?(?:pr|mr|pull request)",
    "draft pr, haz (?:un |el )?commit, fais (?:un |le )?commit, committen?, commite, pushen",
    "fa[zç]a? (?:o |um )?commit, закоммить, запушь",
    "(?:提交|推送)(?=\\W|$|一下|吧|代码|并), コミット, プッシュして, 커밋",
)
_BACK_REFERENCE = _any(
    "again, still, too(?=\\W*$), as well, instead(?! of), the (?:rest|same|other)(?=\\W*$| one)",
    "(?:this|that|these)(?=\\s*[.!?\\x2c]|\\s*$| (?:to|in|on|for|and|too|please|btw)\\b)",
    "(?:this|that) one, the (?:first|second|third|last) (?:one|two|three)",
    "otra vez, todavía, encore, toujours, nochmal, immer noch, de novo, ainda, ancora, снова",
    "опять, вс[её] ещ[её]",
)
_COMPLAINT = _any(
    "still (?:\\w+ )?(?:fail\\w*|broken|wrong|red|not|crash\\w*|errors?|the same|doesn'?t)",
    "(?:did|does|is)(?: not|n'?t) (?:work|working|help|fix\\w*|right), you broke, same error",
    "(?:that|this|it)(?:'s| is| was) (?:wrong|broken|not (?:what|right|working))",
    "(?:revert|undo) (?:that|this|it), (?:that|it) broke, no funciona, sigue fallando",
    "ne (?:marche|fonctionne) pas, toujours pas, (?:funktioniert|geht) (?:immer noch )?nicht",
    "não funciona, non funziona, не работает",
    "还是不行, 还是报错, 还是失败, 不对, 没用, 動かない, 動きません, 直ってない, 안 ?돼",
)
_TASK_VERB = _any(
    "add, address, build, bump, change, check, clean, configure, convert, create, debug, delete",
    "deploy, document, explain, find, fix, generate, implement, improve, install, investigate",
    "look, make, merge, migrate, move, publish, rebase, refactor, release, remove, rename",
    "replace, respond, review, rewrite, run, set ?up, show, test, update, upgrade, write",
    "i (?:need|want) to",
)
_GAP = r"[\W_]*"

PLEASANTRIES = re.compile(rf"(?:[\s,.!:;，。、！]*(?:{_PRAISE}|{_POLITE}))*+[\s,.!:;，。、！]*")
PRAISE = re.compile(rf"(?:{_GAP}(?:{_ASSENT}|{_POLITE})){{0,3}}?{_GAP}{_PRAISE}")
ANSWER = re.compile(f"{_ASSENT}|{_DISSENT}")
DELIVERY = re.compile(rf"(?:{_GAP}(?:{_ASSENT}|{_PRAISE}|{_POLITE}))*+{_GAP}{_DELIVERY}")
BACK_REFERENCE = re.compile(rf"(?<!\w){_BACK_REFERENCE}|还是|再试|もう一度|まだ|다시")
COMPLAINT = re.compile(rf"(?<![a-z]){_COMPLAINT}")
RESERVATION = re.compile(r"\b(?:but|however|pero|mais|aber|mas|но)\b|但是|でも")
TASK_VERB = re.compile(_TASK_VERB)
CHOICE = re.compile(
    r"(?:(?:do|skip|fix|use|take|only|go with|i (?:like|prefer)) )?(?:option \w\b|both\b"
    r"|all(?: of them| \d+| two| three| four| five|\W*$)|the (?:first|second|third|last|latter)\W*$"
    r"|#?(?:\d\d?|[a-d])(?:\s*(?:[,+&]|and)\s*\d|\W*$))|for #?\d\d?\b"
)
# Later in a message, a pronoun more likely stands for something that the message has named.
ABOUT_THE_WORK = re.compile(
    r"(?:its|that|they|you|your|we (?:should|could))\b"
    r"|(?:(?!and )\S+ ){0,3}(?:it|them|those|also|this (?:is|was))\b"
)
CLOSED_QUESTION = re.compile(
    r"(?:is|are|was|were|does|did|should|shall|(?:do|have) (?:we|you|i))\b"
)
OPEN_QUESTION = re.compile(r"(?:why|what|how|where|which)\b")
OWN_DETAILS = re.compile(r"(?:my|i|i'm|i'll|i've|i'd|the|here|here's|\d)\b")
TROUBLE = re.compile(r"\b(?:fail|error|broke|crash|conflict|bug)")
ANYTHING_ELSE = re.compile(r"(?i)\b(?:anything|something|what) (?:else|next)\b")
ONE_NAME = re.compile(r"(?!https?:|/)[!-~]+")
