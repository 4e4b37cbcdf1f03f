"""How a rule reads, to an agent and to its owner."""

from wellworn.model.rule import Rule
from wellworn.text.plain import counted


def rule_line(rule: Rule) -> str:
    """The rule as an agent reads it. A mined one is a quotation, with its conversations."""
    if rule.origin == "learned":
        about = "" if rule.command in rule.text else f", of `{rule.command}`"
        return f'"{rule.text}" ({rule.support.runs}×{about})'
    notes = [
        rule.command and f"`{rule.command}` is stopped",
        rule.by_agent and "as an agent noted it",
        rule.shared and rule.person and f"shared by {rule.person}",
    ]
    said = "; ".join(note for note in notes if note)
    return f"{rule.text} ({said})" if said else rule.text


def source_text(rule: Rule) -> str:
    """Where it comes from and whom it binds, such as "written, global"."""
    origin = {
        "learned": f"said in {counted(rule.support.runs, 'conversation')}",
        "edited": "confirmed",
        "written": "noted by an agent" if rule.by_agent else "written",
    }[rule.origin]
    parts = [origin, rule.person and f"{rule.person}'s", rule.shared and "shared"]
    return ", ".join(part for part in [*parts, rule.is_global and "global"] if part)


def effect_text(rule: Rule) -> str:
    """What the rule does about its command, such as "stops `rm`"; empty if it has none."""
    verb = "stops" if rule.stops else "warns of" if rule.status == "live" else "named"
    return rule.command and f"{verb} `{rule.command}`"
