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
