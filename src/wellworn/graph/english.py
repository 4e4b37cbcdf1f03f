"""What the compiler knows of English beyond grammar: a few closed sets of words."""

from wellworn.graph.model import language
from wellworn.text.sets import wordset


def stems(text: str) -> frozenset[str]:
    return frozenset(map(language.stem, text.split()))


# In the first sentence of a program's reply.
REFUSALS = wordset(
    "no not cannot can't don't doesn't isn't aren't won't couldn't didn't haven't nothing what huh "
    "sorry unable impossible invalid unknown unrecognized error fails failed broken"
)

INABILITY = wordset("cannot can't won't couldn't unable")

# How a narrator marks a second try and another way, in the languages that are met most.
AGAIN = [
    "again",
    "once more",
    "one more",
    "retry",
    "second try",
    "another go",
    "second go",
    "second time",
    "another try",
    "nochmal",
    "noch einmal",
    "erneut",
    "noch mal",
    "de nuevo",
    "otra vez",
    "vuelvo a",
    "volver a",
    "encore",
    "à nouveau",
    "de nouveau",
    "di nuovo",
    "de novo",
    "novamente",
    "opnieuw",
    "nog een keer",
    "ponownie",
]
AGAIN_UNSPACED = ("もう一度", "再", "重新")
ONCE_MORE = wordset(" ".join([*AGAIN, "third"]))
INSTEAD = wordset("instead alternative abandon forget stattdessen plutôt")
MOVING_ON = wordset("now next then finally last lastly")
REASONS = wordset("because since otherwise first never always must")
NUMBERS = wordset("one two three four five six seven eight nine ten twelve fifteen twenty thirty")
SUBJECTS = wordset("i we he she they then now")

CHECKING = stems(
    "check inspect examine look test verify measure read peer probe taste feel try confirm watch "
    "listen"
)
CHECKING |= {f"re{verb}" for verb in CHECKING}
SEARCHING = stems("open search look check inspect examine lift rummage peek")
SHUTTING = stems("close shut")
WAITING = stems("wait let leave allow keep rest steep simmer")

# Words that two unrelated steps may well share.
VAGUE = stems(
    "up down off out back aside away again once more moment little bit few half one two other "
    "another left right side top front closer slightly briefly quickly slowly gently carefully "
    "way all"
)
