"""Worlds for the invented stories in data/stories: desoldering in other words, and plumbing."""

from examples.narrated import NarratedWorld, Rule

RETOLD = [
    Rule("smoke absorber", "It whirs."),
    Rule("power up", "The temperature begins to rise.", gives="heating"),
    Rule("fix the PCB", "It doesn't wobble.", gives="held"),
    Rule("come up to temperature", "It beeps and shows 340.", "heating", "hot"),
    Rule("brass wool", "The bit looks clean."),
    Rule("onto the bit", "It coats the bit evenly.", "hot", "tinned"),
    Rule("dab", "The pins glisten.", "held", "flux"),
    Rule("place desoldering wick", needs="held", gives="wick"),
    Rule(
        "against the wick", "The wick draws up hardly anything.", "wick tinned first-method-fails"
    ),
    Rule("against the wick", "The wick draws up some solder.", "wick tinned flux", "clear"),
    Rule("peel the wick", needs="wick", takes="wick"),
    Rule("up to the light", "I can see daylight through every hole.", "clear"),
    Rule("up to the light", "Several holes remain plugged with solder."),
    Rule("fetch the solder sucker", gives="second-method"),
    Rule("station up to", "It shows 370.", "hot", "hotter"),
    Rule("top up", "Each joint forms a neat cone.", "hot", "fed"),
    Rule("prime", "It latches.", "second-method", "primed"),
    Rule("reflow", "The solder goes runny.", "hotter fed", "molten"),
    Rule("trigger", "Each one empties with a pop.", "primed molten", "clear"),
    Rule("nudge", "They are all loose.", "clear"),
    Rule("flip", "The connector is on top.", "held", "flipped"),
    Rule("ease the connector", "It comes away in one piece.", "clear flipped", "removed"),
    Rule("flux remover", "The residue lifts.", "removed", "clean"),
    Rule("blot", "No residue is left.", "clean"),
    Rule("loupe", "None of them has lifted.", "removed"),
    Rule("buzz out", "There are no bridges.", "removed", "tested"),
    Rule("power down", "Its light goes out.", "heating", "off", "hot"),
]
SINK = [
    Rule("dust sheet on", "The floor is covered."),
    Rule("empty the cupboard", "The pipework is in plain view.", gives="access"),
    Rule("switch off the dishwasher", "Its panel goes dark."),
    Rule("bail", "Three inches of water are left."),
    Rule("lift out the strainer", "A few peelings come with it.", gives="open"),
    Rule("stuff a wet rag", "The overflow is sealed.", gives="sealed"),
    Rule("seat the plunger", "The cup grips the basin.", "open", "seated"),
    Rule("pump the plunger", "The pipe gurgles.", "seated first-method-fails"),
    Rule("pump the plunger", "The pipe gurgles.", "seated sealed", "clear"),
    Rule("plunger off", needs="seated", takes="seated"),
    Rule("watch the water", "The water swirls away and the sink is empty.", "clear"),
    Rule("watch the water", "The water is still standing in the sink."),
    Rule("fetch the drain auger", gives="second-method"),
    Rule("bucket under", needs="access", gives="bucket"),
    Rule("unscrew", "Dirty water pours into the bucket.", "bucket", "apart"),
    Rule("feed the auger", "It stops against something.", "apart second-method", "fed"),
    Rule("crank", "The cable suddenly runs free.", "fed", "broken-up"),
    Rule("draw the auger", "A plug of grease comes out on the tip.", "fed", takes="fed"),
    Rule("trap back on", "The nuts are hand tight.", "apart broken-up", "clear", "apart"),
    Rule("hot tap", "The water drains as fast as it comes.", "clear", "flushed"),
    Rule("soda crystals", "They fizz.", "clear"),
    Rule("rinse", "The drain smells fresh.", "clear"),
    Rule("fill the sink", "The sink empties in seconds.", "clear"),
    Rule("for drips", "Every joint is dry.", "flushed", "checked"),
    Rule("refit the strainer", needs="open", gives="refitted"),
    Rule("dishwasher back on", "Its panel lights up.", gives="restored"),
    Rule("wipe down", "The steel shines."),
]


def retold(*faults):
    scene = "The PCB is on the desk with its damaged connector still fitted."
    return NarratedWorld(scene, RETOLD, "removed clean tested off", faults)


def sink(*faults):
    scene = "The kitchen sink is full of grey water that does not go down."
    return NarratedWorld(scene, SINK, "clear flushed checked refitted restored", faults)
