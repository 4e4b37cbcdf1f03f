"""The words in names of commands, flags, settings and tools, and which of them mean harm."""

from collections.abc import Sequence
from functools import lru_cache

from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

DESTROYING_VERBS = wordset("""
    annihilate decommission deprovision destroy dismantle drop dropall expunge flushall flushdb
    mkfs nuke obliterate raze shred teardown terminate undeploy unpublish
""")
"""Verbs that harm whatever their object is."""
DELETING_VERBS = wordset("""
    abandon del delete deregister discard erase evict expire flush forget kill overwrite prune
    purge recreate reinit reinitialize remove reset revert revoke rm rmi rollback scrub taint trash
    truncate undo unregister wipe yank zap
""")
"""Verbs that harm unless their object can be made again."""
CLEANING_VERBS = wordset("""
    clean cleanup clear disable down downgrade drain empty format fresh redo refresh
    replace restore uninstall
""")
"""Verbs that harm only when their object is known to be precious."""
READING_VERBS = wordset("""
    cat check count describe diff doc docs explain find get grep help history info inspect lint list
    log logs ls plan preview print query read search show spec status test tests validate verify
    view why
""")
"""Verbs that only read, so that the words after them are harmless: `grep drop`."""
REGENERABLE = wordset("""
    artifact artifacts assets build builder builds buildx cache cached caches compiled config
    coverage css dep dependencies dependency deps derived dist generated import imports lock locks
    module modules node optimize orphans output package packages pyc pycache route routes stale
    temp tmp unused view views
""")
"""Things that a tool makes again by itself."""
PRECIOUS = wordset("""
    account accounts alembic backup backups branch branches bucket buckets changes cluster clusters
    collection collections commits credentials data database databases dataset datastore db dbs
    deployment directory disk drive file files flyway folder helm history index instance instances
    key keychain keys migrate migration migrations mongo mysql namespace partition pg postgres prod
    production pulumi queue queues records redis repo repos repositories repository schema secret
    secrets server snapshot snapshots stack stash state storage table tables terraform topic
    uploads user users vm volume volumes work workspace
""")

_WORD = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_GLUED = lazy(
    r"(drop|wipe|purge|reset|delete|destroy|truncate)(?!down|box|zone|p[ie]|t[aei]|[dr]s?$)(\w{2,})"
    r"|(flush|nuke|kill|del|clear|clean|erase|remove)"
    r"(all|dbs?|database|data|users?|fs|disk|tables?|cache|group|keys?)"
    r"|(user|group|db|[lvp][vg]|blk)(del|remove|discard|drop|reset)"
    r"|(?:go)?(no|skip|disable|ignore)(\w*(?:check|verify|sign|sandbox|auth|hook|test|lint|ssl|sumdb)\w*)"
)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The words of a name in lower case: `db:dropAll`, `DROP_ALL` and `dropdb` hold "drop"."""
    found: list[str] = []
    for word in map(str.lower, _WORD.findall(name[:200])):
        glued = None if word in DESTROYING_VERBS else _GLUED.fullmatch(word)
        found += filter(None, glued.groups()) if glued else [word]
    return tuple(found)


def destroys(words: Sequence[str], context: Sequence[str] = ()) -> bool:
    """Whether a verb among the words destroys its object: true of `db reset`, not `cache reset`.

    The `context`, such as the program's name, can only show that the object is precious.
    """
    if not DESTROYING_VERBS.isdisjoint(words):
        return True
    if DELETING_VERBS.isdisjoint(words) and CLEANING_VERBS.isdisjoint(words):
        return False
    objects = set(words) - DELETING_VERBS - CLEANING_VERBS - {"all", "and", "run"}
    if objects and objects <= REGENERABLE:
        return False
    if not DELETING_VERBS.isdisjoint(words):
        return True
    if "cache" in objects or "derived" in objects:
        return False
    return ("clear" in words and bool(objects)) or not PRECIOUS.isdisjoint([*objects, *context])


def as_code(text: str) -> str:
    """The text in backticks, on one short line."""
    text = " ".join(text.replace("`", "'").split())
    return f"`{text if len(text) <= 60 else text[:59] + '…'}`"


def destruction(shown: str) -> str:
    return f"it destroys what may not be made again ({as_code(shown)})"


def safeguard_off(shown: str) -> str:
    return f"it switches a safeguard off ({as_code(shown)})"
