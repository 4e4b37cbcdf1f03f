"""A simulated workbench with a header to take off a board."""

from examples.narrated import NarratedWorld, Rule

FAULTS = {
    "stubborn-solder": "the braid needs a second pass",
    "ground-plane": "the braid never clears the holes",
    "no-suction": "the pump does nothing",
}
SCENE = "A circuit board with a bent six-pin header lies on the bench. The iron is cold."
RULES = [
    Rule("safety glasses", gives="glasses"),
    Rule("switch on the fume", "The fan is running.", gives="fan"),
    Rule("set the soldering iron", "The display starts climbing from 19.", gives="heating"),
    Rule("dampen", "The sponge swells up.", gives="damp"),
    Rule("clamp", "The board is held firmly.", gives="clamped"),
    Rule("wait", "The display reads 350 and the ready light is on.", "heating", "hot"),
    Rule("wipe the tip", "The tip hisses and comes up clean.", "hot damp"),
    Rule("tin the tip", "The tip is bright and shiny.", "hot glasses fan", "tinned"),
    Rule("brush flux", "The joints are wet with flux.", "clamped", "flux"),
    Rule("lay the", "The braid covers the row of pins.", "clamped", "braid"),
    Rule("press", "A little solder soaks into the braid.", "braid tinned ground-plane"),
    Rule(
        "press",
        "Solder soaks into the braid.",
        "braid tinned stubborn-solder",
        takes="stubborn-solder flux",
    ),
    Rule("press", "Solder soaks into the braid and turns it silver.", "braid tinned flux", "clear"),
    Rule("lift the braid", needs="braid", takes="braid"),
    Rule("snip", "Fresh copper shows."),
    Rule("inspect", "All six holes are clear and light shows around every pin.", "clear"),
    Rule("inspect", "Solder is still left in two of the holes."),
    Rule("take the desoldering pump", "The pump is empty and its nozzle is clean.", gives="pump"),
    Rule("raise the iron", "The display reads 380.", "hot", "hotter"),
    Rule("feed fresh solder", "The joints are full and shiny.", "hot", "fed"),
    Rule("cock", "The plunger clicks into place.", "pump", "cocked"),
    Rule("heat each joint", "The solder turns liquid.", "hotter fed", "molten"),
    Rule("fire", "The pump wheezes.", "cocked molten no-suction", takes="cocked molten"),
    Rule(
        "fire", "The pump snaps and the solder vanishes.", "cocked molten", "clear", "cocked molten"
    ),
    Rule("wiggle", "Every pin moves freely.", "clear"),
    Rule("wiggle", "Two pins are stuck."),
    Rule("turn the board", "The header faces up.", "clamped", "turned"),
    Rule("pull the header", "The header slides out of the board.", "clear turned", "removed"),
    Rule("pull the header", "A pad tears off the board.", "turned", "torn"),
    Rule("scrub", "The brown flux dissolves.", "removed", "scrubbed"),
    Rule("dry the board", "The board is clean and dry.", "scrubbed", "clean"),
    Rule("examine", "All six pads are flat and intact.", "removed"),
    Rule("multimeter", "The meter stays silent: no shorts.", "removed", "tested"),
    Rule("release", "The board is free.", "clamped", takes="clamped"),
    Rule("coat the tip", "A bead of solder covers the tip.", "hot"),
    Rule("switch off the soldering", "The display goes dark.", "heating", "off", "hot hotter"),
    Rule("switch off the fume", "The fan stops.", "fan", takes="fan"),
]


def workbench(*faults: str) -> NarratedWorld:
    return NarratedWorld(SCENE, RULES, "removed clean tested off", faults)
