-- The search index. All of it derives from the other tables and can be rebuilt.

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
CREATE TABLE documents (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    length INTEGER NOT NULL,
    terms TEXT NOT NULL,
    spellings TEXT NOT NULL,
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
