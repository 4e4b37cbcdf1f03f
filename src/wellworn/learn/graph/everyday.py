"""How English tells of the life around a task: coming and going, comforts, company and pastimes."""

from wellworn.learn.graph import english
from wellworn.learn.graph.english import stems
from wellworn.learn.graph.traces import predicate
from wellworn.model.graph import language
from wellworn.model.graph.language import vocabulary

POSSESSIVES = vocabulary("my his her our their your myself himself herself")
# Words for the body and its belongings that also name parts and materials.
ALSO_OF_THINGS = stems(
    "head face neck shoulder nose cheek eye ear throat lip knuckle leg knee arm elbow finger thumb "
    "hand foot feet back weight sleeve collar glass pocket"
)

_OWN = {"he": "his", "she": "her", "we": "our", "they": "their"}
_TAKING_UP = stems("take took fetch get grab pick use")
_PAST = {
    "ate": "eat",
    "came": "come",
    "drank": "drink",
    "got": "get",
    "knelt": "kneel",
    "leant": "lean",
    "left": "leave",
    "ran": "run",
    "rang": "phone",
    "said": "say",
    "sang": "sing",
    "sat": "sit",
    "spoke": "speak",
    "stood": "stand",
    "swore": "swear",
    "went": "go",
}
_PASTIMES = english.IDLE_VERBS | stems(
    "eat nibble munch chew snack smoke vape dance sing talk speak say gossip phone reply "
    "answer thank wave curse moan complain wince flinch shiver hiccup burp giggle grin admire "
    "wonder think relax doze twiddle doodle pause linger loiter dawdle"
)
# Going somewhere, when a direction follows: "climb into", but not "run the tap".
_MOVING = stems(
    "go come get climb jump hop run jog hurry rush dash head pop nip duck crawl step lean stand"
)
_DIRECTIONS = vocabulary(
    "to into out outside inside back away up down over around round across toward towards past "
    "upstairs downstairs home"
)
_SURROUNDINGS = stems(
    "room hall hallway corridor stairs doorway van sofa couch sky sun rain view traffic street "
    "bird pigeon wasp puppy kitten wife husband partner son daughter child kid boss visitor "
    "postman passer-by stranger tv television news newspaper magazine playlist song tune video "
    "email inbox selfie lunch sandwich biscuit cookie gum cigarette tea soda beer drink "
    "cap hat jacket coat jumper sweater hoodie scarf shirt shoe boot sock apron"
)


def is_everyday(text: str) -> bool:
    verb, rest = _split(text)
    return (
        verb in _PASTIMES
        or (verb in _MOVING and _is_going(rest))
        or not _SURROUNDINGS.isdisjoint(things_in(text))
        or _is_about_own_things(text, verb, rest)
    )


def things_in(text: str) -> set[str]:
    """The stems of what a step names besides its verb."""
    named = [word for word in _split(text)[1] if word not in POSSESSIVES]
    return set(language.content(" ".join(named))) - english.VAGUE


def _is_about_own_things(text: str, verb: str, rest: list[str]) -> bool:
    """Not of someone who is cared for ("wash her arm"), nor of a tool that is taken up."""
    subject = next(iter(language.words(text)), "")
    if _OWN.get(subject, "my") not in rest:
        return False
    is_tool = verb in _TAKING_UP or not {"with", "using", "on"}.isdisjoint(rest)
    return not is_tool or not english.PERSONAL.isdisjoint(things_in(text))


def _is_going(rest: list[str]) -> bool:
    """True of "get out of the van", and not of "go over the seam", which has an object."""
    leads = rest[:1] and rest[0] in _DIRECTIONS
    has_object = rest[1:2] in (["the"], ["each"], ["every"]) and rest[0] not in ("to", "into")
    return bool(leads) and not has_object and not {"and", "for"}.intersection(rest)


def _split(text: str) -> tuple[str, list[str]]:
    words = predicate(text)
    if words[:1] == ["the"]:  # "The baker sat down"
        words = words[2:]
    verb = words[0] if words else ""
    return language.stem(_PAST.get(verb, "go" if verb == "goes" else verb)), words[1:]
