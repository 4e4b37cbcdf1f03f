-- The first release's schema, for both engines. What only one needs is in the files beside this.
--
-- Every key begins with the project; '*' is the project of global procedures. A `subject` is empty
-- for the project's own items. A `body` is the item as JSON, and the columns beside it repeat what
-- queries need. Ids are UUIDs as text, flags are 0 or 1, and times are RFC 3339 in UTC with nine
-- fraction digits, so that they sort as text.


-- 1. What happened, and what is true ------------------------------------------------------------

-- `name` is the start of the id that the episode had in its source.
CREATE TABLE episodes (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    name TEXT NOT NULL,
    conversation TEXT NOT NULL,
    at TEXT NOT NULL,
    goal TEXT NOT NULL,
    outcome TEXT NOT NULL,
    outcome_set_later INTEGER NOT NULL,
    added_by TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX episodes_by_name ON episodes (project, subject, name);
CREATE INDEX episodes_by_time ON episodes (project, subject, at, id);
CREATE INDEX episodes_by_outcome ON episodes (project, subject, outcome, at, id);
CREATE INDEX episodes_by_conversation ON episodes (project, subject, conversation, at)
    WHERE conversation <> '';
CREATE INDEX episodes_of_project ON episodes (project, at);

-- A row for each value that a fact has had. A value holds until the next one's `since`.
CREATE TABLE facts (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    since TEXT NOT NULL,
    subject TEXT NOT NULL,
    is_current INTEGER NOT NULL,
    task_id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, id, since)
);
CREATE INDEX facts_of_subject ON facts (project, subject, is_current, since);

-- A closed task and the episode that it left have the same id.
CREATE TABLE tasks (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX tasks_of_subject ON tasks (project, subject, status, updated_at);
CREATE UNIQUE INDEX open_tasks_by_key ON tasks (project, subject, key)
    WHERE status = 'open' AND key <> '';

-- A task's steps, and the decisions and findings that its working memory had no room for.
CREATE TABLE task_journal (
    project TEXT NOT NULL,
    task_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, task_id, kind, number)
);


-- 2. Lessons ------------------------------------------------------------------------------------

-- Two procedures with one `fingerprint` are the same method.
CREATE TABLE procedures (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    goal TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    origin TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    runs BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    added_by TEXT NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX procedures_by_age ON procedures (project, created_at, id);
CREATE INDEX procedures_by_fingerprint ON procedures (project, fingerprint, created_at);
CREATE INDEX procedures_by_name ON procedures (project, name, updated_at) WHERE name <> '';
CREATE INDEX procedures_by_runs ON procedures (project, runs);
CREATE INDEX procedures_pinned ON procedures (project, pinned) WHERE pinned = 1;

-- One for each list and order that people browse, so that a page costs the same in any store.
-- The expressions must match those in listings.py to the letter.
CREATE INDEX procedures_shelved_by_change ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), updated_at, id);
CREATE INDEX procedures_shelved_by_runs ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), runs, id);
CREATE INDEX procedures_shelved_by_goal ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), lower(substr(goal, 1, 60)), id);
CREATE INDEX procedures_shelved_by_origin ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), origin, updated_at, id);
CREATE INDEX procedures_shelved_by_origin_and_runs ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), origin, runs, id);
CREATE INDEX procedures_shelved_by_origin_and_goal ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), origin, lower(substr(goal, 1, 60)), id);
CREATE INDEX procedures_stale ON procedures (project, status, updated_at, id) WHERE status = 'stale';
CREATE INDEX procedures_stale_by_runs ON procedures (project, status, runs, id) WHERE status = 'stale';
CREATE INDEX procedures_stale_by_goal ON procedures (project, status, lower(substr(goal, 1, 60)), id)
    WHERE status = 'stale';

CREATE TABLE procedure_versions (
    project TEXT NOT NULL,
    procedure_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    learned INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, procedure_id, number)
);

-- `family` is the opening words of the error, by which a learned fix is looked up. It is empty for
-- a written or edited one, whose error may be only a part of a line.
CREATE TABLE fixes (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    family TEXT NOT NULL,
    status TEXT NOT NULL,
    origin TEXT NOT NULL,
    runs BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX fixes_by_family ON fixes (project, family, runs);
CREATE INDEX fixes_by_status ON fixes (project, status, runs, id);
CREATE INDEX fixes_in_use ON fixes (project, runs, id) WHERE status <> 'retired';


-- 3. Advice that was given, and what came of it -------------------------------------------------

-- An offer belongs to the project in which it was made, even an offer of a global item.
-- `stated` and `inferred` say whether it helped, and are NULL while nobody knows.
CREATE TABLE offers (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    kind TEXT NOT NULL,
    item_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    level TEXT NOT NULL,
    query TEXT NOT NULL,
    conversation TEXT NOT NULL,
    at TEXT NOT NULL,
    opened INTEGER NOT NULL,
    stated INTEGER,
    inferred INTEGER,
    reason TEXT NOT NULL,
    reward DOUBLE PRECISION NOT NULL,
    rated_at TEXT,
    rated_by TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX offers_by_item ON offers (project, item_id, at);
CREATE INDEX offers_by_conversation ON offers (project, conversation, subject, at)
    WHERE conversation <> '';
CREATE INDEX offers_of_project ON offers (project, at);
CREATE INDEX offers_of_subject ON offers (project, subject, at) WHERE subject <> '';
CREATE INDEX offers_rated ON offers (project, item_id, rated_at) WHERE rated_at IS NOT NULL;

-- A lesson's record in a project. Its counts outlive the offers that they count.
CREATE TABLE standings (
    project TEXT NOT NULL,
    item_id TEXT NOT NULL,
    offered BIGINT NOT NULL DEFAULT 0,
    helped BIGINT NOT NULL DEFAULT 0,
    failed BIGINT NOT NULL DEFAULT 0,
    followed_and_worked BIGINT NOT NULL DEFAULT 0,
    followed_and_failed BIGINT NOT NULL DEFAULT 0,
    saved_again BIGINT NOT NULL DEFAULT 0,
    reward DOUBLE PRECISION NOT NULL DEFAULT 0,
    last_used TEXT,
    trust DOUBLE PRECISION NOT NULL DEFAULT 0.5,
    failing INTEGER NOT NULL DEFAULT 0,
    reason TEXT NOT NULL DEFAULT '',
    judged_from_version INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project, item_id)
);
CREATE INDEX standings_failing ON standings (project, item_id) WHERE failing = 1;
CREATE INDEX standings_by_help ON standings (project, (helped + followed_and_worked), item_id)
    WHERE helped + followed_and_worked > 0;

-- The exact text that hooks put before an agent. `agent` is empty but for a subagent, which has a
-- context of its own. `in_view` turns 0 when a compaction drops the text from that context.
CREATE TABLE injections (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    at TEXT NOT NULL,
    client TEXT NOT NULL,
    conversation TEXT NOT NULL,
    agent TEXT NOT NULL,
    occasion TEXT NOT NULL,
    shadow INTEGER NOT NULL,
    in_view INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX injections_by_time ON injections (project, at);
CREATE INDEX injections_by_conversation ON injections (project, conversation);

-- What each text quotes, so that it is not said twice, and is erased with it.
CREATE TABLE injected_items (
    project TEXT NOT NULL,
    injection_id TEXT NOT NULL,
    item_id TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (project, injection_id, item_id)
);
CREATE INDEX injected_items_by_item ON injected_items (item_id, project);


-- 4. Upkeep -------------------------------------------------------------------------------------

-- The ids of what was erased, so that learning its source again does not bring it back.
CREATE TABLE forgotten (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (project, id)
);

-- How far each file has been read. `source` is a hash of its path.
CREATE TABLE cursors (
    project TEXT NOT NULL,
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (project, subject, source)
);

-- The files and tasks that lessons name and that were once seen in the project. Only these can be
-- missed later. `reference` is a hash, so that forgetting a lesson leaves none of its text here.
CREATE TABLE project_files (
    project TEXT NOT NULL,
    reference TEXT NOT NULL,
    PRIMARY KEY (project, reference)
);

-- What each round of tidying changed, so that it can be undone. A body holds ids and numbers only.
CREATE TABLE tidyings (
    project TEXT NOT NULL,
    at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, at)
);


-- 5. The server ---------------------------------------------------------------------------------

-- A token is kept as a hash, and belongs to no project. Its row stays when it is revoked, since
-- items name it as their author.
CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL
);

-- The writes that a client may send again. An answer holds ids and numbers only.
CREATE TABLE receipts (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    request TEXT NOT NULL,
    answer TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (project, key)
);
CREATE INDEX receipts_by_time ON receipts (project, at);


-- 6. Derived from the episodes: `relearn` builds these again ------------------------------------

-- What each learner saw in each episode, under keys of its own.
CREATE TABLE sightings (
    project TEXT NOT NULL,
    episode_id TEXT NOT NULL,
    key TEXT NOT NULL,
    at TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (project, episode_id, key)
);
CREATE INDEX sightings_by_key ON sightings (project, key, at, episode_id);

CREATE TABLE sighting_counts (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    episodes BIGINT NOT NULL,
    PRIMARY KEY (project, key)
);

-- The lessons that each key supports.
CREATE TABLE lesson_keys (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    item_id TEXT NOT NULL,
    PRIMARY KEY (project, key, item_id)
);
CREATE INDEX lesson_keys_by_item ON lesson_keys (project, item_id, key);


-- 7. Derived from all the above: the search index -----------------------------------------------

-- A shelf holds one kind of document for one subject. Its name is a hash of the two, so that an
-- erased subject leaves no name behind. Its clock ticks at every change.
CREATE TABLE shelves (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    clock BIGINT NOT NULL,
    size BIGINT NOT NULL,
    length BIGINT NOT NULL,
    PRIMARY KEY (project, shelf)
);

-- A document never changes: an edit removes it and adds another, numbered by the clock.
-- Its terms and spellings are packed as in text/codes.py.
CREATE TABLE documents (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    length INTEGER NOT NULL,
    substance INTEGER NOT NULL,
    cues INTEGER NOT NULL,
    terms BYTEA NOT NULL,
    spellings BYTEA NOT NULL,
    texts TEXT NOT NULL,
    PRIMARY KEY (project, shelf, number)
);
CREATE UNIQUE INDEX documents_by_item ON documents (project, kind, id);

-- Lets a process that holds a shelf in memory learn what has left it.
CREATE TABLE removals (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    clock BIGINT NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (project, shelf, clock)
);

-- How far along each shelf each model has come. A space names the model.
CREATE TABLE embedded (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    space TEXT NOT NULL,
    clock BIGINT NOT NULL,
    PRIMARY KEY (project, shelf, space)
);

-- What came of an offer, by the prompt that it answered.
CREATE TABLE uses (
    project TEXT NOT NULL,
    offer_id TEXT NOT NULL,
    prompt_id TEXT NOT NULL,
    item_id TEXT NOT NULL,
    verdict TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (project, offer_id)
);
CREATE INDEX uses_by_prompt ON uses (project, prompt_id, at);
CREATE INDEX uses_by_item ON uses (item_id);
