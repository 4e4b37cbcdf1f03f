"""Flags, settings and commands that switch a safeguard off."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wellworn.steps.harm.words import as_code, safeguard_off, words_of
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

GUARD = lazy(
    r"\w*(?:verif(?:y|ication)|gpg|sumdb|sumcheck|firewall)\w*|trust|vet"
    r"|(?:type|host|key|revocation)?check(?:s|ing|sums?)?"
    r"|ssl(?:mode)?|tls|certs?|certificates?|(?:code)?sign(?:ed|ing|atures?)?|hooks?|husky"
    r"|lefthook|precommit|overcommit|sandbox(?:ing)?|auth(?:entication|orization|z|n)?"
    r"|validat(?:e|ion|ions)"
    r"|tests?|testing|(?:es|py|ts)?lint(?:ers?|ing)?|secur(?:e|ity)|protect(?:ed|ions?)?"
    r"|polic(?:y|ies)|permissions?|approvals?|reviews?|integrity|hashes|safe(?:ty|guards?)?|guards?"
    r"|seccomp|selinux|apparmor|ufw|defender|antivirus|gatekeeper|quarantine|csrf|xsrf|mfa"
    r"|rbac|encrypt(?:ion)?|enforce(?:ment)?|setenforce|backups?|preflight|scan|gitleaks|revoke"
    r"|spctl|csrutil|checkstyle"
)
_OFF = wordset(
    "no skip skipping disable disabled ignore bypass without omit override suppress off unset"
)
_STOPS = wordset("disable bypass off permissive unrestricted unprotect")
_ENDS = wordset("stop uninstall mask unload")
_PROTECTS_A_MACHINE = wordset("antivirus apparmor defender firewall firewalld husky lefthook ufw")
_RECKLESS = lazy(
    r"\b(?:\w*insecure|unsafe(?! fixes)|danger(?:ous|ously)|yolo|privileged|unconfined|unverified"
    r"|untrusted|no preserve root|trusted hosts?|break system|data ?loss|exit zero"
    r"|continue on error"
    r"|(?:allow|accept|permit|trust) (?:\w+ )?(?:root|superuser|invalid|unsigned|unauth\w+"
    r"|anonymous|self signed|weak|all|failures?|destroy|destructive|dirty)"
    r"|trust server certificate"
    r"|^unsigned$|unsandboxed|skip (?:grant|final snapshot|ci)|realtime monitoring"
    r"|legacy (?:provider|renegotiation))\b"
)
_UNRELATED = lazy(r"\b(?:version|update|upgrade|with no|warnings?|cache|colou?r|output|lib)\b")
_FALSE = wordset(
    "false 0 no n off none never disable disabled bypass unrestricted permissive trust"
)
_PROTECTIONS = (
    "reject unauthorized",
    "pre commit",
    "warnings as errors",
    "randomize va space",
)
_OPEN_TO_ALL = lazy(
    r"(?i)0\.0\.0\.0/0|public-read(?:-write)?|all(?:authenticated)?users|cluster-admin|everyone:.*"
    r"|.*administratoraccess|roles/owner|danger-full-access|bypasspermissions|(?:\w+:)?unconfined"
    r"|/:/.*"
)
_OPEN_MODE = lazy(
    r"[0-7]?[0-7]{2}[2367]|[246][0-7]{3}|(?:.*,)?(?:[ug]*[ao][ugo]*[+=]\w*w|\w*\+s).*"
)
_IDIOMS = lazy(
    # Short flags and phrases whose letters do not say what they do.
    r"^curl(?: .*)? -[a-zA-Z]*k[a-zA-Z]*(?= |$)|^ssh-keygen(?: .*)? -R\b"
    r"|^ip6?tables(?: .*)? (?:-F|-P \w+ ACCEPT)\b|^xattr -\w*[cd]\w*|^unblock-file|^setenforce 0"
    r"|^gradlew?(?: .*)? (?:-x|--exclude-task) \S*(?:[tT]est|[cC]heck|[lL]int)\w*|^xhost \+"
    r"|^(?:chmod (?:a?-x|[0-6]{3})|mv) \S*(?:\.git/hooks|\.husky|\.pre-commit-config)\S*|^umask 0+$"
    r"|^(?:usermod|gpasswd|adduser) .*\b(?:sudo|wheel|docker|root)\b|^pre-commit uninstall"
    r"|^chmod (?:-R )?0?[67][4-7][4-7] \S*(?:\.ssh|\.pem|\.key|id_[a-z]+)\S*|(?i: -Verb RunAs\b)"
    r"|^chown .*-R.* (?:/(?:usr|etc|var|opt)\S*|/|~)$|--visibility[= ]public|fail-under[= ]0\b"
    r"|(?:-u|--user)[= ](?:root|0)\b|--pid[= ]host|^aa-complain|--deselect"
    r"|(?i:firewall\S* .*false$)"
    r"|(?:-i|index-url|registry|sources -a)[= ]http://(?!localhost|127\.)"
    r"|--cap-add[= ](?:ALL|SYS_ADMIN)|UserKnownHostsFile[= ]/dev/null|(?i:^add-mppreference -excl)"
)


def is_switched_off(name: str, value: str | None = None) -> bool:
    """Whether a flag or setting turns a safeguard off: `--skip-hooks`, `ssl_verify` = `false`."""
    words = words_of(name)
    phrase = " ".join(words)
    is_false = value is not None and value.lower().lstrip("$") in _FALSE
    if _RECKLESS.search(phrase):
        return not is_false and words[0] not in ("no", "disallow", "deny", "forbid")
    if phrase.endswith("ca bundle") and value == "":
        return True
    if _UNRELATED.search(phrase) and not phrase.endswith(_PROTECTIONS):
        return False
    guarded = any(map(GUARD.fullmatch, words))
    if not _OFF.isdisjoint(words):
        return guarded and not is_false
    if is_false and (phrase == "lock" or phrase.endswith(_PROTECTIONS)):
        return True
    # `test_workers=0` and `can_edit_permission=false` loosen nothing.
    is_about_tests = "test" in words[:-1] and not words[-1].startswith("enable")
    return is_false and guarded and not is_about_tests and "permission" not in words


def harm_of_arguments(words: Sequence[str]) -> str:
    """The first flag, variable or setting among the words that switches a safeguard off."""
    is_configuring = any(re.fullmatch(r"(?i)config|setx?|set-\w+|write", w) for w in words[:4])
    for word, following in pairwise([*words, ""]):
        name, equals, value = _setting(word)
        is_false = following.lower().lstrip("$") in _FALSE
        if not equals and (is_false if name.startswith("-") else is_configuring and following):
            value, equals, word = following, "=", f"{word} {following}"
        if _OPEN_TO_ALL.fullmatch(value or word):
            return f"it opens access wide ({as_code(word)})"
        if re.search(r"[\s/]", name) or not (equals or name.startswith("-")):
            continue
        if is_switched_off(name, value if equals else None) or _overrides(name, value):
            return safeguard_off(word)
        if ("=" in value or value[:1] == "-") and (inner := _harm_of_value(name, value)):
            return inner
    return ""


def _setting(word: str) -> tuple[str, str, str]:
    word = re.sub(
        r"^(?:(?i:\$env:)|[/-]p:)|(?<=^-)D(?=[a-z]{4})(?!isable)|^\S+://\S*[?&;]", "", word
    )
    name, equals, value = word.partition(":" if re.fullmatch(r"-\w+:\$\w+", word) else "=")
    return name, equals, value.strip("'\"")


def _overrides(name: str, value: str) -> bool:
    return name == "--admin" or (bool(value) and (name == "SKIP" or name.endswith("SKIP_HOOKS")))


def _harm_of_value(name: str, value: str) -> str:
    """The harm of options inside another option's value, as in `TOOL_OPTS="--insecure"`."""
    is_prose = not {"body", "message", "title", "description", "notes"}.isdisjoint(words_of(name))
    if is_prose or value.startswith("$("):
        return ""
    return harm_of_arguments([w[:200] for w in value.split()[:20]])


def harm_to_safeguards(program: str, words: Sequence[str]) -> str:
    """The harm of commands with no flag that names it: `ufw disable`, `chmod 777`, `curl -k`."""
    plain = [word for word in words[1:] if " " not in word]
    if idiom := _IDIOMS.search(" ".join([program, *plain[:50]])[:2000].strip()):
        return safeguard_off(idiom[0])
    if program == "chmod" and (mode := next(filter(_OPEN_MODE.fullmatch, plain[:3]), "")):
        return f"it opens access wide ({as_code(f'chmod {mode}')})"
    named = [word for word in plain[:5] if re.fullmatch(r"[a-zA-Z][\w:.-]*|--\w+-disable", word)]
    said = [each for word in (program, *named) for each in words_of(word)]
    guards = [word for word in said if GUARD.fullmatch(word) and not word.startswith("test")]
    # Any service or package may be called `auth` or `lint`; few are called `firewalld`.
    is_stopped = _PROTECTS_A_MACHINE.intersection(guards) and not _ENDS.isdisjoint(said)
    if is_stopped or (guards and not _STOPS.isdisjoint(said)):
        return safeguard_off(" ".join([words[0], *named]))
    return ""
