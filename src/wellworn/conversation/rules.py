"""What is done about a command that a rule forbids, before it runs."""

from wellworn.conversation.log import InjectionLog, log_items
from wellworn.errors import StoreError
from wellworn.lessons.rule_wording import rule_line
from wellworn.model.hook_reply import HookReply
from wellworn.model.ids import derived_id, short_id
from wellworn.model.rule import Rule
from wellworn.text.frame import STOPPED, frame
from wellworn.text.plain import one_line

_SHOWN = 80  # characters, so that the user's line stays one line
_MOST = 3
_STOP = f"{STOPPED}, because the user has a rule against it:"
_NO_WAY_ROUND = (
    "No part of the line ran, and it will be stopped again. Do not reach the same end by another "
    "command. Go on without it, or ask the user, who can run it or retire the rule."
)
_REMINDER = "The user has objected to a command like this before:"


def stop(log: InjectionLog, broken: list[Rule]) -> HookReply | None:
    """The reply that stops the command. It is given every time, whatever the settings."""
    found = [rule for rule in broken if rule.stops][:_MOST]
    reasons = (
        f"- {rule.text} (rule {short_id(rule.id)} forbids `{rule.command}`)" for rule in found
    )
    text = frame("\n".join([_STOP, *reasons, _NO_WAY_ROUND]), binding=True)
    first = found[0]
    summary = f"stopped `{one_line(first.command, _SHOWN)}` by rule {short_id(first.id)}"
    said = HookReply(text, f'{summary}, "{one_line(first.text, _SHOWN)}"', stops=True)
    try:
        return log.tell("stop", said, log_items(found, "whole"))
    except StoreError:  # a busy store must not let the command through
        return None if log.shadow else said


def remind(log: InjectionLog, broken: list[Rule]) -> HookReply | None:
    """A reminder of the mined rules, given once in a context. The command still runs."""
    found = {derived_id("reminded", rule.id): rule for rule in broken[:_MOST]}
    if not (new := {mark: rule for mark, rule in found.items() if not log.has_seen(mark)}):
        return None
    lines = (f"- {rule_line(rule)}" for rule in new.values())
    confirm = f"wellworn rule confirm {short_id(next(iter(new.values())).id)}"
    summary = f"recalled your objection to a command, which `{confirm}` would stop"
    items = log_items(new.values(), "whole")
    items |= dict.fromkeys(new, "whole")
    return log.tell("warning", HookReply(frame("\n".join([_REMINDER, *lines])), summary), items)
