-- What the release after 0.1.0 adds. The conventions are those of 0001_initial.sql.
-- What SQL cannot do to the stored rows is done by this migration's steps in maintenance/upgrades/.


-- One lifecycle for procedures and fixes --------------------------------------------------------

-- `held` is 1 while a lesson waits for a release, even if it is retired.
ALTER TABLE procedures ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fixes ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
CREATE INDEX procedures_held ON procedures (project, held, updated_at, id) WHERE held = 1;
CREATE INDEX fixes_held ON fixes (project, held) WHERE held = 1;

CREATE TABLE fix_versions (
    project TEXT NOT NULL,
    fix_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    learned INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, fix_id, number)
);

-- The episodes that a lesson came from before it lost its evidence: erasing them must still reach it.
CREATE TABLE silent_lessons (
    project TEXT NOT NULL,
    item_id TEXT NOT NULL,
    episode_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (project, item_id, episode_id)
);
CREATE INDEX silent_lessons_by_episode ON silent_lessons (project, episode_id, item_id, kind);

-- A lesson for which learning derives `id` is stored, or was forgotten, under `former_id`.
CREATE TABLE former_ids (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    former_id TEXT NOT NULL,
    PRIMARY KEY (project, id, former_id)
);


-- The cost of learning --------------------------------------------------------------------------

-- What the key's learner made of its sightings, so that it need not read them again.
ALTER TABLE sighting_counts ADD COLUMN summary TEXT;

ALTER TABLE documents ADD COLUMN learned INTEGER NOT NULL DEFAULT 0;

-- The vector of each text that a learned document holds, or if `spare` once held.
-- `digest` is a hash of the text.
CREATE TABLE text_vectors (
    project TEXT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    space TEXT NOT NULL,
    digest TEXT NOT NULL,
    data BYTEA NOT NULL,
    spare INTEGER NOT NULL,
    PRIMARY KEY (project, kind, id, space, digest)
);
CREATE INDEX text_vectors_by_text ON text_vectors (project, space, digest);
CREATE INDEX text_vectors_spare ON text_vectors (project) WHERE spare = 1;


-- Fixes are found by their triggers ---------------------------------------------------------------

-- The keys under which a fix is looked up: the opening words of its errors, and their causes.
CREATE TABLE fix_keys (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    fix_id TEXT NOT NULL,
    PRIMARY KEY (project, key, fix_id)
);
CREATE INDEX fix_keys_by_fix ON fix_keys (project, fix_id, key);
DROP INDEX fixes_by_family;
ALTER TABLE fixes DROP COLUMN family;


-- People on a team's server -----------------------------------------------------------------------

-- `person` is the name of the token whose row it is alone. An episode's is its `added_by`.
ALTER TABLE tasks ADD COLUMN person TEXT NOT NULL DEFAULT '';
ALTER TABLE facts ADD COLUMN person TEXT NOT NULL DEFAULT '';
ALTER TABLE offers ADD COLUMN person TEXT NOT NULL DEFAULT '';
ALTER TABLE injections ADD COLUMN person TEXT NOT NULL DEFAULT '';
CREATE INDEX episodes_of_person ON episodes (project, subject, added_by, at, id) WHERE added_by <> '';
CREATE INDEX tasks_of_person ON tasks (project, subject, person, status, updated_at) WHERE person <> '';
DROP INDEX open_tasks_by_key;
CREATE UNIQUE INDEX open_tasks_by_key ON tasks (project, subject, key, person)
    WHERE status = 'open' AND key <> '';


-- Traces that come in parts -----------------------------------------------------------------------

-- What a trace's spans have told so far, kept for a short while. `key` is a hash.
CREATE TABLE open_traces (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    subject TEXT NOT NULL,
    person TEXT NOT NULL,
    at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, key)
);
CREATE INDEX open_traces_by_time ON open_traces (at);


-- A subject's own lessons -------------------------------------------------------------------------

-- `replaces` is the id of the shared lesson that it stands in for, in that subject's view.
ALTER TABLE procedures ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE procedures ADD COLUMN replaces TEXT NOT NULL DEFAULT '';
ALTER TABLE fixes ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE fixes ADD COLUMN replaces TEXT NOT NULL DEFAULT '';
CREATE INDEX procedures_of_subject ON procedures (project, subject, replaces) WHERE subject <> '';
CREATE INDEX fixes_of_subject ON fixes (project, subject, replaces) WHERE subject <> '';


-- Rules -------------------------------------------------------------------------------------------

-- A rule is its `person`'s, unless `shared` is 1.
CREATE TABLE rules (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    person TEXT NOT NULL,
    shared INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX rules_of_subject ON rules (project, subject);

CREATE TABLE rule_versions (
    project TEXT NOT NULL,
    rule_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    learned INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, rule_id, number)
);


-- Facts that are pinned, or shared with every subject ---------------------------------------------

ALTER TABLE facts ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE facts ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
CREATE INDEX facts_pinned ON facts (project, subject, is_current, pinned) WHERE pinned = 1;


-- The sources of what was injected ----------------------------------------------------------------

-- The injections that held `item_id` from `first_at` to `last_at` drew on `source_id` through it.
CREATE TABLE injected_sources (
    project TEXT NOT NULL,
    item_id TEXT NOT NULL,
    source_id TEXT NOT NULL,
    first_at TEXT NOT NULL,
    last_at TEXT NOT NULL,
    PRIMARY KEY (project, item_id, source_id)
);
CREATE INDEX injected_sources_by_source ON injected_sources (source_id, project);
