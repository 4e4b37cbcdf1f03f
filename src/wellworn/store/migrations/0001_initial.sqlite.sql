-- What SQLite needs beside the shared schema.

CREATE TABLE vectors (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    space TEXT NOT NULL,
    data BLOB NOT NULL,
    details BLOB NOT NULL,
    PRIMARY KEY (project, shelf, number, space)
);

-- With no statistics, SQLite would load a few items by reading all of their subject's. It does
-- prefer an index that matches every term of another, and one more.
CREATE INDEX episodes_by_id ON episodes (project, subject, id);
CREATE INDEX facts_by_id ON facts (project, subject, id, is_current);
