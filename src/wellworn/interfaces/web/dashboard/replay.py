"""A replay's report as one HTML file, which loads nothing and runs nothing."""

from itertools import accumulate

from markupsafe import Markup

from wellworn.interfaces import replay_wording
from wellworn.interfaces.web.dashboard.rendering import STATIC, render
from wellworn.replay.report import ReplayReport

MAX_MISTAKES = 12


def replay_page(report: ReplayReport) -> str:
    styles = (STATIC / f"css/{name}.css" for name in ("tokens", "base", "replay"))
    return render(
        "replay.html",
        report=report,
        words=replay_wording,
        style=Markup("".join(path.read_text("utf-8") for path in styles)),
        worst=report.mistakes[:MAX_MISTAKES],
        all_repeats=_curve([point.repeats for point in report.timeline], report.repeats.count),
        helped=_curve([point.helped for point in report.timeline], report.repeats.count),
    )


def _curve(counts: list[int], top: int) -> str:
    """The points of the running total, in a box of 100 by 100."""
    totals = enumerate(accumulate(counts, initial=0))
    across, up = 100 / max(len(counts), 1), 100 / max(top, 1)
    return " ".join(f"{x * across:.2f},{100 - y * up:.2f}" for x, y in totals)
