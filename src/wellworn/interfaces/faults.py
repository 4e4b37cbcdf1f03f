"""An error that wellworn did not raise on purpose, told without a traceback."""

from pathlib import Path
from traceback import extract_tb

HEADING = "a fault in wellworn"


def described(error: BaseException) -> str:
    """Its type and its place. Its message is left out, since that could quote a secret."""
    frames = extract_tb(error.__traceback__)
    package = Path(__file__).parents[1]
    ours = [frame for frame in frames if package in Path(frame.filename).parents] or frames
    place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else "an unknown place"
    return f"{HEADING}: {type(error).__name__} at {place}"
