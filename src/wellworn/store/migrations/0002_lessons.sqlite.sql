-- What SQLite needs beside the shared schema: the briefs that a start finds ready (store/briefs.py).

CREATE TABLE briefs (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (project, key)
);

-- One row, which counts the writes.
CREATE TABLE revision (number BIGINT NOT NULL);
INSERT INTO revision VALUES (0);

-- A writer deletes its own project's briefs. These rows are in every project's.
CREATE TRIGGER global_rule_added AFTER INSERT ON rules WHEN new.project = '*'
BEGIN DELETE FROM briefs; END;
CREATE TRIGGER global_rule_changed AFTER UPDATE ON rules WHEN new.project = '*'
BEGIN DELETE FROM briefs; END;
CREATE TRIGGER global_rule_deleted AFTER DELETE ON rules WHEN old.project = '*'
BEGIN DELETE FROM briefs; END;
CREATE TRIGGER global_procedure_added AFTER INSERT ON procedures WHEN new.project = '*'
BEGIN DELETE FROM briefs; END;
CREATE TRIGGER global_procedure_changed AFTER UPDATE ON procedures WHEN new.project = '*'
BEGIN DELETE FROM briefs; END;
CREATE TRIGGER global_procedure_deleted AFTER DELETE ON procedures WHEN old.project = '*'
BEGIN DELETE FROM briefs; END;
