-- With no statistics, SQLite would load a few items by reading all of their subject's. It does
-- prefer an index that matches every term of another, and one more.
CREATE INDEX episodes_by_id ON episodes (project, subject, id);
CREATE INDEX facts_by_id ON facts (project, subject, is_current, id);
