CREATE TABLE vectors (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    space TEXT NOT NULL,
    data BLOB NOT NULL,
    details BLOB NOT NULL,
    PRIMARY KEY (project, shelf, number, space)
);
