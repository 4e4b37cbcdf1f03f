-- Every key begins with the project. A `body` is the item as JSON; the other columns repeat what
-- queries need. Times are RFC 3339 with nine fraction digits, so that they sort as text.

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
CREATE INDEX procedures_by_fingerprint ON procedures (project, fingerprint, created_at);
CREATE INDEX procedures_by_name ON procedures (project, name, updated_at) WHERE name <> '';
CREATE INDEX procedures_pinned ON procedures (project, pinned) WHERE pinned = 1;
CREATE INDEX procedures_by_age ON procedures (project, created_at, id);

CREATE TABLE procedure_versions (
    project TEXT NOT NULL,
    procedure_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    learned INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, procedure_id, number)
);

CREATE TABLE episodes (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    at TEXT NOT NULL,
    conversation TEXT NOT NULL,
    goal TEXT NOT NULL,
    outcome TEXT NOT NULL,
    outcome_set_later INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    added_by TEXT NOT NULL,
    body TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (project, id)
);
CREATE INDEX episodes_by_name ON episodes (project, subject, name);
CREATE INDEX episodes_by_time ON episodes (project, subject, at, id);
CREATE INDEX episodes_by_conversation ON episodes (project, conversation);

-- What each learner saw in each episode, and the lessons that each key supports. All derived.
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

CREATE TABLE lesson_keys (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    item_id TEXT NOT NULL,
    PRIMARY KEY (project, key, item_id)
);
CREATE INDEX lesson_keys_by_item ON lesson_keys (project, item_id);

-- An offer belongs to the project in which it was made, even an offer of a global item.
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
    PRIMARY KEY (project, id)
);
CREATE INDEX offers_by_item ON offers (project, item_id, at);
CREATE INDEX offers_rated ON offers (project, item_id, rated_at) WHERE rated_at IS NOT NULL;
CREATE INDEX offers_by_time ON offers (project, subject, at);
CREATE INDEX offers_by_conversation ON offers (project, conversation, subject, at)
    WHERE conversation <> '';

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

-- How far each file has been read. `source` is a hash of its path.
CREATE TABLE cursors (
    project TEXT NOT NULL,
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (project, subject, source)
);

-- The ids of what was erased, so that learning its source again does not bring it back.
CREATE TABLE forgotten (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
