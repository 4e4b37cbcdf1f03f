-- A token is kept as a hash. Its row stays when it is revoked, since items name it as their author.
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

ALTER TABLE offers ADD COLUMN rated_by TEXT NOT NULL DEFAULT '';
