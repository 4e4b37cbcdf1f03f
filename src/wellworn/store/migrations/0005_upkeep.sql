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

CREATE INDEX procedures_by_runs ON procedures (project, runs);
