"""Other ways in which a command is run, each for a purpose that people have a word for."""

import re
from collections import defaultdict

from wellworn.learn.phrases import common_part, topic
from wellworn.learn.routines.forms import Form, agreed_form
from wellworn.learn.routines.habits import Habit
from wellworn.learn.routines.uses import Use

MAX_VARIANTS = 2


def variants(habit: Habit, usual: Form) -> list[tuple[str, Form]]:
    """Labels and forms. An option makes a variant if on several occasions the agent named it."""
    plain = topic(" ".join([*usual, habit.label]))
    named: dict[str, dict[object, Use]] = defaultdict(dict)
    for run in habit.runs:
        said = topic(" ".join(run.detail.labels)) - plain
        for form in run.detail.forms:
            for term in said & topic(_options(form)):
                named[term].setdefault(run.detail.conversation or run.episode, run.detail)
    found: dict[Form, str] = {}
    for term, uses in sorted(named.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(uses) > 1 and not any(term in topic(_options(form)) for form in found):
            forms = [[f for f in use.forms if term in topic(_options(f))] for use in uses.values()]
            labels = [text for use in uses.values() for text in use.labels if term in topic(text)]
            form = agreed_form(forms, habit.head)
            if term in topic(_options(form)):
                found[form] = common_part(labels)
    return [(label, form) for form, label in found.items()][:MAX_VARIANTS]


def _options(form: Form) -> str:
    """The options, with those of their values that are plain words."""
    return " ".join(re.findall(r"(?<!\S)--?[a-z][\w-]*(?:[= ][a-z0-9]+(?!\S))?", " ".join(form)))
