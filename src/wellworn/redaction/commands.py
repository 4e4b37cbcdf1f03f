"""Secrets that are known by their command, which says that it prints one or is fed one.

No program is listed as handling secrets: the words of the command tell, as in `x get db/password`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from wellworn.redaction import asking, languages, names
from wellworn.redaction.lines import CommandWords, Word, commands_in, verbs_in
from wellworn.redaction.values import Span, is_hash, is_placeholder, is_random, is_words
from wellworn.shell.programs import PRINTERS, is_fetcher
from wellworn.text.patterns import lazy

_STEM = lazy(  # each choice opens with a letter, which makes the search quick
    r"secret|sops|p(?:ass(?:w|ph|code|\b(?!['\"\n]))|wd?\b)|token\b(?![.(])|cred(?:ential|s\b)"
    r"|key(?:ring|chain|[: ]?gen|\b(?<=[_i-]key)(?![.(]))|vault|op://|decrypt|mnemonic|totp"
    r"|gen(?:key|psk)|pwgen"
)
_MAKES_ONE = lazy(r"(?<![\w/.-])(?:keygen|gen(?:key|psk|pass)|pwgen|key[: ]gen(?:erate)?)(?!\S)")
_PIN = lazy(r"(?im)(?:^|\bpin\b[: =]+)(\d{4,8})$")
_LONGEST_LINE = 4_000
_ONE_COMMAND = 200
_SHORTEST = 6
_SEGMENTS = lazy(r"[\w-]+")
_SOURCE_FILE = lazy(r"\.(?!txt|key|gpg|age|enc|asc)[a-z]{1,4}(?::|$)|(?i:(?<![a-z])tests?[_/])")
_GETTER = lazy(r"(?:.*/)?((?:get|print|show|read|fetch)[\w-]+)\.(?:sh|py|js|rb|ps1)")
_VALUE_FLAG = lazy(r"--?(?:value|body|data(?:-\w+)?|string|text|plaintext|secret-string|w)")
_NAMED_VALUE = lazy(
    r"""(?im)(?<![\w-])\\?["']?(?:value|secret_?string|plaintext|payload|data)\\?["']?
    (?:[ ]*+[:=]|[ ]{2})[ ]*+(?:"((?:[^"\\\n]|\\.)++)"|'([^'\n]++)'|([^\s"'{\[,]++),?[ ]*$)""",
    re.VERBOSE,
)
_BLOB = lazy(r"(?<![\w+/.-])(?!--|\d+/v\d)(?=[\w+/-]{0,200}[A-Za-z])[\w+/-]{12,}+=*+(?!\.\w)")
_NO_BLOB = lazy(
    r"\d{4}-\d\d-\d\d.*|(?:[A-Z]?[a-z]++\d*+|[A-Z]++|\d++|[_/-]){1,12}+|[a-z]{3,}[/_-][a-z]{3,}[/_-].*"
)
_LOCATION = lazy(
    r"(?:~|\.{1,2})?/[a-z_.][\w.-]*/.*|\w+://[^@]*|.*[:.]|[A-Z_]+=.*|\d{4}-\d\d-\d\d.*"
)
_REPORT = lazy(
    r"(?i)\b(?:error|fatal|fail|warn|denied|invalid|unable|missing|usage|cannot|success|expired)"
    r"|\b(?:not?|set|unset|empty|ok|done|is|are|was|in|to|for|found)\b|Exception|Error|: "
)

_PRINTERS = frozenset({*map(str.lower, PRINTERS), "printenv"})
# Their arguments are what to look for or to work on, and what they print is about that.
_ABOUT = frozenset(
    """grep rg ag find fd ls cd mkdir rm mv cp touch chmod wc diff which test [ [[ export unset
    sed awk pytest jest vitest go cargo man for curl wget #""".split()  # noqa: SIM905
)
_FILTERS = frozenset(
    "head tail jq yq base64 tr cut cat sed awk grep xargs tee sort".split()  # noqa: SIM905
)
_GETS = frozenset(
    """get read show print output reveal access view cat find fetch retrieve lookup decrypt
    generate fill dump unseal""".split()  # noqa: SIM905
)
_PUTS = frozenset(
    """add put set create store insert update write save encrypt login import rotate
    seal""".split()  # noqa: SIM905
)
_LISTS = frozenset({"list", "ls", "help", "delete", "rm", "test", "install", "search"})
_TAKE_TEXT = _ABOUT | _PRINTERS | _FILTERS | {"git", "gh", "call"}
_ON_A_USER = _GETS | _LISTS | {"getent", "reset", "change", "lock", "unlock", "status"}
_NO_OUTPUT = _PUTS - {"create", "rotate"}
_GIVES = lazy(
    rf"<<|passwd |(?:echo|printf) [^\n|]{{1,300}}[|>]|[ :-](?:{'|'.join(sorted(_PUTS))})\b"
)
_PIPES = {
    "echo ": lazy(r"echo [^\n|]{1,300}+\|[^\n]{0,300}+"),
    "printf ": lazy(r"printf [^\n|]{1,300}+\|[^\n]{0,300}+"),
    "<<<": lazy(r"<<<[^\n]{0,300}+"),
}
_STORES = frozenset(
    "vault keyring keychain keyvault decrypt decryption sops creds totp mnemonic".split()  # noqa: SIM905
)


def find(text: str, lower: str) -> Iterator[Span]:
    """The spans of secrets given to commands in any text. Of a long text only pipes are read."""
    if len(text) <= _ONE_COMMAND:
        yield from given_secrets(text)
        return
    for cue in filter(lower.__contains__, _PIPES):
        for pipe in _PIPES[cue].finditer(lower):
            earliest = max(0, pipe.start() - _ONE_COMMAND)
            at = max(earliest, lower.rfind("\n", earliest, pipe.start()))
            yield from (
                (at + start, at + end) for start, end in given_secrets(text[at : pipe.end()])
            )


def given_secrets(line: str) -> list[Span]:
    """The spans of the secrets that the line's commands are given."""
    if " " not in line or not _may_name_a_secret(line):
        return []
    rows = line.lower().replace("\\\n", " ").replace("|\n", "| ").split("\n")
    may_give = any(_STEM.search(row) and _GIVES.search(row) for row in rows)
    if not may_give:
        return []
    spans = set(_given_secrets(line))
    for bare in _with_and_without_wrappers(line) - {line}:
        given = (bare[start:end] for start, end in _given_secrets(bare))
        spans |= {(at, at + len(each)) for each in given if (at := line.rfind(each)) >= 0}
    return sorted(spans)


def _with_and_without_wrappers(line: str) -> set[str]:
    if not _may_name_a_secret(line):
        return {line}
    from wellworn.shell.nesting import without_wrappers

    return {line, without_wrappers(line)}


def _given_secrets(line: str) -> Iterator[Span]:
    before = None
    for command in commands_in(line):
        if (named := _secret_name_index(command)) is not None:
            stores = not _PUTS.isdisjoint(command.verbs)
            given = list(command.fed)
            if command.is_piped and before and before.program in _PRINTERS:
                given += before.words[1:][-1:]
            if stores:
                given += _values_given(command.words, named)
            yield from _new_password(command, named)
            for word in given:
                if not is_placeholder(word.text) and (stores or is_random(word.text, _SHORTEST)):
                    yield word.span
        elif command.program in _PRINTERS and _names_a_secret(command.file.rpartition("/")[2]):
            last = command.words[1:][-1:]
            yield from (
                w.span for w in last if not (is_placeholder(w.text) or re.search("[ =]", w.text))
            )
        before = command


def printed_secrets(line: str, output: str, *, failed: bool) -> set[str]:
    """The secrets in the output, if the command line asks for one. Error messages are kept."""
    said = line.partition("<<")[0]  # a script's text says nothing of its output
    words = {*said.rpartition("&& ")[2].split(None, 3)[1:3], *said.split(None, 3)[1:3]}
    if not (_may_name_a_secret(said) or "pin" in words or any(map(languages.is_password, words))):
        return set()
    sources = [each.innermost() for each in _printing_commands(line)]
    telling = [each for each in sources if _prints_a_secret(each)]
    if not telling or output.lstrip()[:5].lower() in ("<!doc", "<html"):
        # Versions and messages are pinned too, so only a number is taken for one.
        is_pin = any("pin" in each.verbs and each.verbs & _GETS for each in sources)
        return set(_PIN.findall(output)) if is_pin and not failed else set()
    found = {blob for blob in _BLOB.findall(output) if _is_blob(blob)}
    if failed:
        return found & set(output.split("\n"))
    found |= {"".join(groups) for groups in _NAMED_VALUE.findall(output)}
    found |= (
        cells := {c for c in asking.secrets_in_tables(output, line) if not _LOCATION.fullmatch(c)}
    )
    lines = [each for each in map(str.strip, output.split("\n")) if len(each) >= _SHORTEST]
    lines = [each for each in lines if not (cells and "\t" in each)]  # a row is no single word
    lone = [each.strip("\"',") for each in lines if " " not in each and each[0] not in "{["]
    is_all = len(telling) == len([each for each in sources if each.program not in _PRINTERS])
    if is_all or len(telling) == len(sources):  # no other command can have printed the line
        found |= {each for each in lone if not _LOCATION.fullmatch(each)}
        is_phrase = len(lines) == 1 and not lone and lines[0][0] not in "{["
        found |= {lines[0]} if is_phrase and not _REPORT.search(lines[0]) else set()
    else:
        found |= {each for each in lone if is_random(each, 8) and not re.search(r"[./:]", each)}
    # What the line itself holds is a secret's name, or a heading.
    found = {each for each in found if len(each) >= 4 and each not in line}
    return {each for each in found if not is_placeholder(each)}


def secrets_of_call(
    tool: str, arguments: Mapping[Any, Any], output: str, *, failed: bool
) -> set[str]:
    """The secrets that a call printed or, for a tool other than the shell, was given."""
    if isinstance(line := arguments.get("command"), str):
        lines = _with_and_without_wrappers(line) if output else ()
        return {each for own in lines for each in printed_secrets(own, output, failed=failed)}
    verbs = verbs_in(tool[-100:])
    gets, puts = verbs & _GETS, verbs & _PUTS
    if not (gets or puts) or "file_path" in arguments:
        return set()
    labels = (v for k, v in arguments.items() if k != "value" and isinstance(v, str))
    line = " ".join(["call", tool, *(v for v in labels if len(v) < 100 and _is_one_word(v))])
    if gets:
        return printed_secrets(line, output, failed=failed)
    value = arguments.get("value")
    is_named = any(_secret_name_index(command) is not None for command in commands_in(line))
    return {value} if is_named and isinstance(value, str) and not is_placeholder(value) else set()


def is_distinctive(secret: str) -> bool:
    """Whether the secret is safe to remove everywhere, unlike a password such as "postgres"."""
    return len(secret) >= 8 and (not is_words(secret) or is_random(secret, 8) or len(secret) > 20)


def _may_name_a_secret(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and _STEM.search(line.lower()) is not None


def _printing_commands(line: str) -> list[CommandWords]:
    """The commands whose output the line shows, directly or through a filter or a variable."""
    shown: list[CommandWords] = []
    head = None
    for command in commands_in(line):
        if command.is_piped and shown and shown[-1] is head:
            shown.pop()
        if head is None or not (command.is_piped and command.program in _FILTERS):
            head = command
        echo = rf"(?:echo|printf)[^\n;|&]*\$\{{?{head.variable}\b(?!.*\|)"
        is_hidden = command.file or (head.variable and not re.search(echo, line))
        shown += [] if is_hidden or head.program == "cd" else [head]
    return shown


def _is_one_word(text: str) -> bool:
    return re.fullmatch(r"[\w./:@-]+", text) is not None


def _is_blob(word: str) -> bool:
    return is_random(word, 12) and not is_hash(word) and not _NO_BLOB.fullmatch(word)


def _secret_name_index(command: CommandWords) -> int | None:
    """The index of the command's last word that names a secret; None if none does."""
    program, found = command.program, None
    if program in _ABOUT or (program == "git" and "credential" not in command.verbs):
        return None
    if program in ("make", "just") and command.verbs.isdisjoint(_GETS):
        return None
    for index, (word, _) in enumerate(command.words):
        if 0 < index < 3 and program not in _TAKE_TEXT and languages.is_password(word):
            found = index
        if not _may_name_a_secret(word):
            continue
        if index < 2 and (script := _GETTER.fullmatch(word)) and program not in _FILTERS:
            word = script[1]
        elif word.startswith("-"):  # `--token X` is what it signs in with, not what it is about
            says = "decrypt" in word or word.endswith("stdin") or word.startswith("--with-token")
            says = says or (word.endswith("-file") and bool(command.fed))
            word = word.partition("=")[2] if not names.says_secret(word.partition("=")[0]) else ""
            found = index if says and found is None else found
        elif program in _PRINTERS:
            if program != "printenv":
                word = "/".join(re.findall(r"\$(?:env:|\{)?(\w++)(?!:?\+)", word))
        elif " " in word or word.startswith("$") or (index and "=" in word):
            continue
        if _names_a_secret(word):
            found = index
    return found


def _names_a_secret(word: str) -> bool:
    if word.startswith("op://"):
        return True
    if _SOURCE_FILE.search(word) or "://" in word:
        return False
    return any(
        each.rpartition("-")[2] in _STORES or names.says_secret(each)
        for each in _SEGMENTS.findall(word)
    )


def _prints_a_secret(command: CommandWords) -> bool:
    program, words = command.program, [word.text for word in command.words]
    if program not in _TAKE_TEXT:  # it may be a wrapper that we do not know
        program = next(filter(is_fetcher, words[1:2]), program)
    if is_fetcher(program) or program not in _TAKE_TEXT:
        is_made = _MAKES_ONE.search(" ".join(words[:4])) and command.verbs.isdisjoint(_LISTS)
        if is_made or any(asking.asks_for_secret(program, word) for word in words):
            return True
    if (named := _secret_name_index(command)) is None:
        return False
    verbs = command.verbs
    if command.program in _PRINTERS:
        return True
    if not verbs.isdisjoint(_LISTS) and verbs.isdisjoint({"values", "reveal"}):
        return False
    if not verbs.isdisjoint(_GETS):
        return True
    is_subcommand = named < 4 or command.words[named].text.startswith("-")
    return is_subcommand and verbs.isdisjoint(_NO_OUTPUT) and command.program not in _FILTERS


def _new_password(command: CommandWords, named: int) -> Iterator[Span]:
    """The span of WORD in `x passwd USER WORD`. With a verb or after a file, WORD is a user."""
    operands = " ".join(word.text for word in command.words[named + 1 :][-2:])
    if (
        re.fullmatch(r"\w*passwd", command.words[named].text)
        and re.fullmatch(r"[^\W\d][\w-]* [^\s/~-][^\s/]{3,}", operands)
        and not is_placeholder(command.words[-1].text)
        and _ON_A_USER.isdisjoint(verbs_in(" ".join(w.text for w in command.words[:-1])))
    ):
        yield command.words[-1].span


def _values_given(words: list[Word], named: int) -> Iterator[Word]:
    """The values given as `--value X`, or right after a secret's name: `put db/password X`."""
    for index, (text, (start, end)) in enumerate(words):
        flag, equals, value = text.partition("=")
        if _VALUE_FLAG.fullmatch(flag) and equals:
            yield Word(value.strip("\"'"), (start + len(flag) + 1, end))
        elif _VALUE_FLAG.fullmatch(flag):
            yield from (word for word in words[index + 1 : index + 2] if word.text[:1] != "-")
    # Any word is the value in `secrets set NAME X`, `set-password USER X` and `set db.password X`.
    verb = next((i for i, w in enumerate(words) if verbs_in(w.text) & {"set", "put"}), len(words))
    operands = [word.text for word in words[verb + 1 :]]
    if (
        len(operands) == 2
        and operands[0][:1] != "-"
        and re.fullmatch(r"\w[^\s=/.]{5,}", operands[1])
    ):
        yield words[-1]
    for word in words[named + 1 : named + 3]:
        is_value = not re.match(r"-|.*[=/]\w|\w+-\w+-|\w+\.\w+$", word.text) or _is_blob(word.text)
        if is_value and len(word.text) >= _SHORTEST and is_random(word.text, _SHORTEST):
            yield word
