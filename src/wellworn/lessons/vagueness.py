"""Whether a written fix says which error it is for."""

import re

from wellworn.text.sets import wordset
from wellworn.text.slots import SLOT
from wellworn.text.words import parts

_MIN_LETTERS = 4
_OF_ANY_FAILURE = wordset(
    "a abort aborted aborting an at bad broke broken call caught code command could crash crashed "
    "critical did does e err errno error errors exception exit exited fail failed failing fails "
    "failure failures fatal fault file found has in internal invalid is it job last line most "
    "message no non nonzero not npm occurred of on oops operation panic problem process raised "
    "recent returned run runtime something status stderr task test tests the there traceback "
    "uncaught unexpected unhandled unknown w warn warning warnings was went with work wrong zero "
    "błąd chyba ein erreur errore erro fallo fehler fehlgeschlagen fel fout hata hiba virhe échec "
    "ошибка помилка エラー 失敗 失败 錯誤 错误 오류"
)
_SAYS_ENOUGH = re.compile(r"(?i)\b(?:file|command) not found\b")


def is_vague(error: str) -> bool:
    """Whether it holds nothing but what any failure may print, so that it would answer them all."""
    words = parts(SLOT.sub(" ", error).casefold())
    own = [word for word in words if word not in _OF_ANY_FAILURE and word not in ("0", "1", "2")]
    if any(word.isdigit() and len(word) > 2 for word in own) or _SAYS_ENOUGH.search(error):
        return False
    rest = "".join(word for word in own if not word.isdigit())
    is_part = any(rest in word for word in ("error", "exception", "failed", "failure", "warning"))
    return is_part or (len(own) == len(words) and rest.isascii() and len(rest) < _MIN_LETTERS)
