"""Programs that only start another one, such as `sudo`, `uv run` and `conda run -n base`."""

from collections.abc import Container, Sequence

from wellworn.shell.commands import Words, program_of
from wellworn.shell.programs import named

_UV = """
    --directory --env-file --extra --from --group --index --no-group --only-group --package
    --project --python --with --with-requirements -p -w
"""
_CONDA = "-n --name -p --prefix --cwd"
_NODE = "-p --package -w --workspace -C --dir -F --filter"
_WRAPPERS = {
    **dict.fromkeys(["builtin", "command", "corepack", "cross-env", "nohup", "setsid"], ""),
    **dict.fromkeys(["and", "or", "noglob"], ""),  # fish and zsh
    **dict.fromkeys(["asdf exec", "bundle exec", "pyenv exec", "rbenv exec", "direnv exec"], ""),
    **dict.fromkeys(["poetry run", "pipenv run", "rye run", "rustup run", "nvm exec"], ""),
    **dict.fromkeys(["conda run", "mamba run", "micromamba run"], _CONDA),
    **dict.fromkeys(["uv run", "uvx", "uv tool run"], _UV),
    **dict.fromkeys(["npx", "bunx", "pnpx", "bun x", "npm exec", "npm x"], _NODE),
    **dict.fromkeys(["pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"], _NODE),
    **dict.fromkeys(["pdm run", "hatch run", "pixi run", "devbox run"], "-e --environment -p"),
    **dict.fromkeys(["timeout", "gtimeout"], "-k --kill-after -s --signal"),
    "sudo": "-C -D -g -h -p -u --chdir --group --user",
    "doas": "-u",
    "env": "-C -u --chdir --unset",
    "exec": "-a",
    "time": "-f -o",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "-e -i -o",
    "caffeinate": "-t -w",
    "watch": "-n --interval",
    "flock": "-w --timeout",
    "xargs": "-a -d -E -I -J -L -n -P -s",
    "xcrun": "--sdk -sdk --toolchain",
    "xvfb-run": "-n -s --server-args",
    "pipx run": "--python --spec",
    "dotenv": "-c -e -f -v",
    "wsl": "-d --distribution -u --user --cd",
}
"""Each wrapper, with those of its options that take a value."""
_WITH_AN_OPERAND = ("timeout", "gtimeout", "flock", "direnv exec", "rustup run", "nvm exec")
_RUN_TASKS_TOO = ("pdm run", "hatch run", "pixi run", "devbox run", "rye run", "pipenv run")
_ENGINES = named("docker docker-compose podman podman-compose nerdctl")
_ENGINE_OPTIONS = named("""
    -c -e -f -H -h -l -m -p -u -v -w --add-host --cap-add --context --cpus --device --entrypoint
    --env --env-file --file --gpus --host --hostname --index --label --memory --mount --name --net
    --network --platform --profile --project-directory --project-name --publish --pull --restart
    --shm-size --tmpfs --user --volume --volumes-from --workdir
""")
_LOOKUP_FLAGS = (("-v",), ("-V",))
_PROGRAMS = frozenset(wrapper.partition(" ")[0] for wrapper in _WRAPPERS)


def wrapped_program_index(program: str, words: Words, start: int) -> int:
    """The index of the program that the wrapper at `start` runs; `start` if it is no wrapper."""
    if program not in _PROGRAMS:
        return start
    wrapper, position = program, start + 1
    if wrapper not in _WRAPPERS:
        position = after_options(words, position, f"{_NODE} {_UV}".split())
        length = 2 if program == "uv" and words[position : position + 1] == ("tool",) else 1
        wrapper = " ".join([program, *words[position : position + length]])
        position += length
    if wrapper not in _WRAPPERS or (wrapper == "command" and words[position:][:1] in _LOOKUP_FLAGS):
        return start
    valued = _WRAPPERS[wrapper].split()
    position = after_options(words, position, valued)
    if wrapper in _WITH_AN_OPERAND:
        position = after_options(words, position + 1, valued)
    while wrapper == "env" and position < len(words) - 1 and words[position].startswith("$("):
        position = after_options(words, position + 1, valued)  # env $(cat .env) make
    is_a_task = wrapper in _RUN_TASKS_TOO and words[position:][:1] == ("test",)
    return position if position < len(words) and not is_a_task else start


def container_program_index(words: Words) -> int:
    """The index of the program that is run in a container or a pod; 0 for any other command."""
    program = program_of(words[0])
    if program in ("kubectl", "oc") and {"exec", "run", "debug"} & {*words} and "--" in words:
        return words.index("--") + 1
    if program not in _ENGINES:
        return 0
    at = after_options(words, 1, _ENGINE_OPTIONS)
    if words[at:][:1] in (("compose",), ("container",)):
        at = after_options(words, at + 1, _ENGINE_OPTIONS)
    if words[at:][:1] not in (("exec",), ("run",)):
        return 0
    return after_options(words, at + 1, _ENGINE_OPTIONS) + 1


def after_options(words: Sequence[str], position: int, valued: Container[str]) -> int:
    """The index of the next word that is no option, no option's value and no `NAME=value`."""
    while position < len(words):
        word, equals, _ = words[position].partition("=")
        if not (word.startswith("-") or (equals and word.isidentifier())):
            break
        position += 2 if word in valued and not equals else 1
    return position
