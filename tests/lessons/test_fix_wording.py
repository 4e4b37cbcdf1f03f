from uuid import UUID

import pytest

from wellworn.lessons.fixes.wording import is_clear_in_a_line
from wellworn.model.fix import Change, Fix
from wellworn.model.standing import Support

ONE_THREAD = "forge api resolve --thread T-93f1c07a --note 'Renamed the helper as you asked'"


@pytest.mark.parametrize(
    ("change", "after_one_run"),
    [
        (Change("run", "docker compose up -d db"), True),
        (Change("run", ONE_THREAD), False),
        (Change("argument", "release-notes", target="skill"), False),
        (Change("reword", "const total2", "const total", "script"), False),
        (Change("edit", "rows = answer['tables'][0]"), False),
    ],
)
def test_the_brief_quotes_the_values_of_one_occasion_only_once_two_runs_agree(
    change, after_one_run
):
    def learned(runs):
        return Fix(
            id=UUID(int=1),
            error="refused",
            changes=(change,),
            origin="learned",
            support=Support(runs, runs),
        )

    assert is_clear_in_a_line(learned(1)) == after_one_run
    assert is_clear_in_a_line(learned(2))
