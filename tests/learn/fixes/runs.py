"""Invented runs, in few words."""

from itertools import count

from wellworn.model.episode import Episode, Step

_numbers = count()


def ran(command, output="", **more):
    return Step("bash", {"command": command}, True, output, **more)


def failed(command, output, **more):
    return Step("bash", {"command": command}, False, output, **more)


def called(tool, result="{}", **arguments):
    return Step(tool, arguments, True, result)


def refused(tool, error, **arguments):
    return Step(tool, arguments, False, error)


def edited(path):
    return Step("Edit", {"file_path": path, "old_string": "a", "new_string": "b"}, True)


def written(path, text, **more):
    return ran(f"cat > {path} <<'EOF'\n{text}\nEOF", **more)


def raised(line):
    return f'Traceback (most recent call last):\n  File "x.py", line 1, in <module>\n{line}\n'


def teach(memory, *steps, goal="Mend the cart", **more):
    memory.learn([Episode(goal, steps, id=f"run-{next(_numbers)}", **more)])


def advice(memory, step):
    """The text of the first fix for a failed step."""
    offers = memory.fixes.find(step.observation, tool=step.action, input=step.input)
    return offers[0].text if offers else None
