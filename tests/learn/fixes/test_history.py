"""The project's other runs decide what is an error, and what cures it."""

from tests.learn.fixes.runs import advice, edited, failed, raised, ran, teach

NO_YAML = failed("python app.py", raised("ModuleNotFoundError: No module named 'yaml'"))
AGAIN = ran("python app.py")
FLAKE = failed("make test", "Error: the socket hung up before the reply")


def cured(memory, remedy, times=1, **more):
    for _ in range(times):
        teach(memory, NO_YAML, ran(remedy), AGAIN, **more)


def test_a_step_that_nothing_ties_to_the_error_needs_a_second_run(memory):
    cured(memory, "uv sync")
    assert advice(memory, NO_YAML) is None
    cured(memory, "uv sync")
    assert advice(memory, NO_YAML).splitlines()[1:] == [
        "Run `uv sync`, then try again. That got `python app.py` past it.",
        "Worked in 2 runs.",
    ]


def test_the_agents_explanation_ties_it_and_is_passed_on(memory):
    note = "The yaml module is missing because the environment is stale."
    teach(memory, NO_YAML, ran("uv sync", note=note), AGAIN)
    assert f'In the agent\'s words: "{note}"' in advice(memory, NO_YAML)


def test_the_tasks_of_one_conversation_are_one_run(memory):
    cured(memory, "uv sync", times=3, conversation="monday")
    assert advice(memory, NO_YAML) is None


def test_one_of_many_files_does_not_point_to_an_error(memory):
    broken = failed("make check", "fatal: the pipeline could not be started")
    files = " ".join(f"src/{name}.c" for name in ["pipeline", *"abcdefgh"])
    teach(memory, broken, ran(f"git add {files}"), ran("make check"))
    assert advice(memory, broken) is None


def test_a_step_that_follows_everything_is_no_remedy(memory):
    for _ in range(2):
        teach(memory, FLAKE, ran("notify team"), ran("make test"))
    assert "notify" in advice(memory, FLAKE)
    for _ in range(6):
        teach(memory, ran("make docs"), ran("notify team"))
    teach(memory, FLAKE, ran("notify team"), ran("make test"))
    assert advice(memory, FLAKE) is None


def test_an_error_that_mostly_goes_by_itself_has_no_remedy(memory):
    teach(memory, FLAKE, ran("socketctl open", note="The socket is stale."), ran("make test"))
    assert "socketctl open" in advice(memory, FLAKE)
    for _ in range(2):
        teach(memory, FLAKE, ran("make test"))
    assert advice(memory, FLAKE) is None


def test_a_line_that_successes_print_too_is_not_the_error(memory):
    noise = "error: could not reach the telemetry server"
    broken = failed("make site", noise)
    teach(memory, broken, ran("make site --offline"))
    assert "--offline" in advice(memory, broken)
    teach(memory, ran("make site", f"{noise}\nBuilt 12 pages"))
    assert advice(memory, broken) is None


def test_the_remedy_that_most_runs_agree_on_comes_first(memory):
    cured(memory, "make deps", times=2)
    cured(memory, "uv sync", times=3)
    first, second = memory.fixes.find(NO_YAML.observation)
    assert "uv sync" in first.text and "make deps" in second.text


def test_a_remedy_that_stopped_working_gives_way(memory):
    cured(memory, "make deps", times=5)
    for _ in range(2):
        teach(memory, NO_YAML, ran("make deps"), NO_YAML, ran("uv sync"), AGAIN)
    first, second = memory.fixes.find(NO_YAML.observation)
    assert "uv sync" in first.text
    assert second.text.endswith("Worked in 5 of 7 runs. It may no longer work.")


def test_a_checks_twin_mends_it_whatever_it_reported(memory):
    def lint(file):
        return failed("npm run lint", f"{file}:3:1: wrong indentation\nFound 1 error.")

    teach(memory, lint("a.ts"), edited("a.ts"), ran("npm run lint:fix"), ran("npm run lint"))
    assert "npm run lint:fix" in advice(memory, lint("b.ts"))
    assert advice(memory, failed("npm test", "FAIL a.test.ts\n1 failed")) is None


def test_one_cure_under_two_lines_of_the_output_is_one_fix(memory):
    output = "Error: the schema is out of date\nfatal: could not open the ledger database"
    for _ in range(2):
        teach(memory, failed("shop serve", output), ran("shop migrate"), ran("shop serve"))
    (fix,) = memory.fixes.list()
    for line in output.splitlines():
        assert memory.fixes.find(line, command="shop serve")[0].fix.id == fix.id


def test_a_fix_keeps_its_id_and_its_retirement_as_its_evidence_grows(memory):
    error = "cat: illegal option -- A"
    teach(memory, failed("cat -A a.txt", error), ran("cat -v a.txt"))
    retired = memory.fixes.retire(memory.fixes.list()[0].id)
    for _ in range(3):
        teach(memory, failed("cat -A b.txt", error), ran("cat -et b.txt"))
    memory.relearn()
    assert memory.fixes.list() == []
    assert [fix.id for fix in memory.fixes.list(retired=True)] == [retired.id]


def test_a_path_in_an_error_is_known_again_in_another_checkout(memory):
    def stale(root, name):
        return failed("make", f"Error: cannot load '{root}/tmp/stage/{name}/src/main.js'")

    teach(
        memory,
        stale("/home/ann/shop", "a1"),
        ran("rm -r tmp/stage/a1"),
        ran("make"),
        folder="/home/ann/shop",
    )
    assert "`rm -r tmp/stage/a1`" in advice(memory, stale("/srv/copy", "a1"))
    assert "`rm -r tmp/stage/<name>`" in advice(memory, stale("/srv/copy", "b2"))


def test_another_runs_branch_is_not_advised(memory):
    error = "error: failed to push some refs to 'origin'\nhint: use 'git pull' before pushing again"
    push = "git push origin ann/vat"
    teach(memory, failed(push, error), ran("git pull --rebase origin ann/vat"), ran(push))
    assert "Run `git pull --rebase origin ann/vat`" in advice(memory, failed(push, error))
    other = failed("git push origin ann/search", error)
    assert "Run `git pull --rebase origin ann/<name>`" in advice(memory, other)


def test_a_file_keeps_its_name_where_only_its_folder_varies(memory):
    def missing(package):
        return failed("python demo.py", f"ModuleNotFoundError: No module named '{package}'")

    for package in ("cart_site", "tax_site", "mail_site", "cart_site"):
        making = ran(f"mkdir {package} && touch {package}/__init__.py")
        teach(memory, missing(package), making, ran("python demo.py"))
    assert "/__init__.py`" in advice(memory, missing("search_site"))


def test_a_slot_never_widens_what_is_removed(memory):
    def stale(package):
        return failed("make", f"Error: bad magic number in 'src/{package}/__pycache__/a.pyc'")

    for package in ("cart", "tax"):
        teach(memory, stale(package), ran(f"rm -r src/{package}/__pycache__"), ran("make"))
        teach(memory, stale(package), ran(f"rm -r src/{package}/__pycache__"), ran("make"))
    said = advice(memory, stale("cart")) + (advice(memory, stale("search")) or "") + memory.brief()
    assert "__pycache__`" in said and "<name>`" not in said


def test_asking_why_is_no_remedy(memory):
    error = "X Pull request #7 is not mergeable: the base branch policy prohibits the merge"
    merge = failed("gh pr merge 7 --squash", error)
    for _ in range(2):
        teach(memory, merge, ran("gh pr view 7 --json mergeable"))
    assert advice(memory, merge) is None


def test_asking_for_more_logging_is_not_what_ended_a_flake(memory):
    teach(memory, failed("npm ci", "npm error network aborted"), ran("npm ci --loglevel verbose"))
    assert memory.fixes.list() == []


def test_loading_a_schema_over_a_database_is_never_advised(memory):
    missing = failed("bin/rails s", 'PG::UndefinedTable: ERROR: relation "users" does not exist')
    for _ in range(3):
        teach(memory, missing, ran("bin/rails db:schema:load"), ran("bin/rails s"))
    assert advice(memory, missing) is None
    assert [fix.status for fix in memory.fixes.list(held=True)] == ["held"]


def test_a_path_with_a_group_in_it_is_shown_whole(memory):
    path = "app/(shop)/page.tsx"
    unquoted = failed(f"cat {path}", f"(eval):1: no matches found: {path}")
    for _ in range(2):
        teach(memory, unquoted, ran(f"cat '{path}'"))
    text = advice(memory, unquoted)
    assert f"'{path}'" in text and "`cat app/`" not in text
