"""What the compiler knows of English beyond grammar: how trouble and idle movement are put."""

from wellworn.model.graph.language import vocabulary

# In the first sentence of a program's reply.
REFUSALS = vocabulary(
    "no not cannot can't don't doesn't isn't aren't won't couldn't didn't haven't nothing what huh "
    "sorry unable impossible invalid unknown unrecognized error fails failed broken"
)

# In a person's account of a step.
TROUBLE = vocabulary(
    "still remain remains remained remaining stay stays stayed stuck fail fails failed failing "
    "refuses refused won't doesn't didn't isn't hasn't can't couldn't wouldn't aren't not "
    "persists jammed blocked clogged error unchanged too"
)
AGAIN = vocabulary("again another retry repeat redo more second third twice")
INSTEAD = vocabulary("instead switch switching different alternative abandon enough plan")

CHECKING = vocabulary(
    "check inspect examine look test verify measure read peer sight probe taste feel try recheck "
    "confirm hold"
)
SEARCHING = vocabulary("open search look check inspect examine lift rummage peek")
WAITING = vocabulary("wait let leave allow keep rest steep simmer")

# Verbs of the body that take no part in a task, whatever follows them.
BODY_VERBS = vocabulary(
    "walk wander stroll pace stride sit glance yawn sneeze cough sigh hum whistle mutter chat "
    "fidget blink shrug nod squint kneel crouch exhale inhale breathe sip swivel gaze stare slouch"
)
# Idle only before one of these words: "stand up" and "step back", but not "stand the jar upright".
POSTURES = {
    "stand": vocabulary("up back still by"),
    "step": vocabulary("back aside away over around to across closer"),
    "lean": vocabulary("back in over forward closer on toward towards against down"),
    "look": vocabulary("around away out round"),
    "turn": vocabulary("around round back toward towards away"),
    "reach": vocabulary("for across over toward towards past behind"),
    "bend": vocabulary("down over forward"),
    "straighten": vocabulary("up"),
    "move": vocabulary("closer aside over toward towards"),
    "shift": vocabulary("in on weight"),
    "come": vocabulary("back over"),
    "get": vocabulary("up comfortable"),
    "head": vocabulary("back over"),
    "pause": vocabulary("for briefly"),
}
# One's own body and comforts. A step about them is idle unless the task is.
PERSONAL = vocabulary(
    "neck shoulder shoulders nose forehead brow chin eyes eye ear hair beard wrist wrists knuckles "
    "legs knees arms fingers hands sleeve sleeves spectacles posture chair stool seat phone radio "
    "music podcast window clock coffee snack cat dog camera doorbell colleague neighbour neighbor"
)
# Readings about these say where the person is, not how the task stands.
BODILY = vocabulary("operator person actor body posture gaze hand location")
# Words that two unrelated steps may well share.
VAGUE = vocabulary(
    "up down off out back aside away again once more moment little bit few one two other left "
    "right side top front closer slightly briefly quickly slowly gently carefully way it all"
)
