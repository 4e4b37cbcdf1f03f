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
