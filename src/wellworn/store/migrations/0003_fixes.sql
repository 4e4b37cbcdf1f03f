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
