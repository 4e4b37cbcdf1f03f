from tests.learn.fixes.runs import advice, edited, failed, raised, ran, teach, written
from wellworn.model.episode import Step


def no_queue(name):
    return failed("python try.py", raised(f"broker.errors.BrokerError: no such queue: {name}"))


def mended(queue, job, extra):
    script = f"import broker\nbroker.send({job})"
    better = (
        f"import broker\nwith broker.admin() as admin:\n    admin.declare({job})\n{extra}\n{script}"
    )
    return [
        written("try.py", script),
        no_queue(queue),
        written("try.py", better),
        ran("python try.py"),
    ]


def test_the_lines_that_runs_agree_on_are_the_fix(memory):
    teach(memory, *mended("mail", "Mail", "count = 3"))
    teach(memory, *mended("print_jobs", "Printing", "log.reset()"))
    assert advice(memory, no_queue("tax")) == (
        "When a one-off script fails with `BrokerError: no such queue: tax`:\n"
        "Put this in the script:\n"
        "    with broker.admin() as admin:\n"
        "        admin.declare(<Name>)\n"
        "Worked in 2 runs."
    )


def test_when_lines_only_moved_the_note_says_how(memory):
    error = failed("python try.py", raised("RuntimeError: the broker is not started"))
    note = "Ah, I need to start the broker before importing the jobs. Let me check."
    teach(
        memory,
        written("try.py", "import jobs\nbroker.start()"),
        error,
        written("try.py", "broker.start()\nimport jobs", note=note),
        ran("python try.py"),
    )
    assert '"I need to start the broker before importing the jobs."' in advice(memory, error)


def test_an_edit_by_sed_or_inline_counts(memory):
    error = raised("UnicodeDecodeError: 'ascii' codec can't decode byte 0xe2 in position 3")
    sed = ran("sed -i \"s/open(p)/open(p, encoding='utf-8')/\" try.py")
    teach(
        memory,
        written("try.py", "open(p)"),
        failed("python try.py", error),
        sed,
        ran("python try.py"),
    )
    teach(
        memory, failed('python -c "open(p)"', error), ran("python -c \"open(p, encoding='utf-8')\"")
    )
    assert advice(memory, failed("python other.py", error)).endswith(
        "open(p, encoding='utf-8')\nWorked in 2 runs."
    )


def test_an_edit_of_a_configuration_file_is_a_fix(memory):
    error = failed("pytest", "E   ModuleNotFoundError: No module named 'shop'")
    change = {
        "file_path": "pytest.ini",
        "old_string": "[pytest]",
        "new_string": "[pytest]\npythonpath = src",
    }
    teach(memory, error, Step("Edit", change, True), ran("pytest"))
    assert "Put this in `pytest.ini`:\n    pythonpath = src" in advice(memory, error)


def test_the_error_that_the_goal_is_about_is_no_lesson(memory):
    teach(
        memory, *mended("mail", "Mail", ""), goal="Sending raises BrokerError: no such queue: mail"
    )
    assert memory.fixes.list() == []


def test_an_error_that_went_with_an_edit_of_the_source_is_no_lesson(memory):
    *run, retry = mended("mail", "Mail", "")
    teach(memory, *run, edited("broker/queues.py"), retry)
    assert memory.fixes.list() == []
