-- Finding candidates inside the database. Scoring them is shared with SQLite.

-- A term's key holds its project and shelf, so that one index lookup reads one shelf's postings.
CREATE FUNCTION term_key(project text, shelf text, term bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashtextextended((project || ' ' || shelf || ' ' || term::text) COLLATE "C", 0);

CREATE FUNCTION term_keys(project text, shelf text, terms bytea) RETURNS bigint[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(
    SELECT DISTINCT term_key(project, shelf, term)
    FROM generate_series(0, length(terms) - 4, 4) AS byte, LATERAL (
        SELECT get_byte(terms, byte) + 256 * get_byte(terms, byte + 1)
            + 65536 * get_byte(terms, byte + 2) + 16777216::bigint * get_byte(terms, byte + 3)
    ) AS unpacked (term)
    WHERE term <> 0
);

-- A spelling is counted like a term, under a shelf name of its own.
CREATE TABLE postings (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    terms BIGINT[] NOT NULL,
    spellings BIGINT[] NOT NULL,
    size INTEGER GENERATED ALWAYS AS (cardinality(terms)) STORED,
    PRIMARY KEY (project, shelf, number),
    FOREIGN KEY (project, shelf, number) REFERENCES documents ON DELETE CASCADE
);
CREATE INDEX postings_by_term ON postings USING gin (terms) WITH (fastupdate = off);

CREATE TABLE term_counts (
    project TEXT NOT NULL,
    key BIGINT NOT NULL,
    documents BIGINT NOT NULL,
    PRIMARY KEY (project, key)
) WITH (fillfactor = 50);

CREATE FUNCTION post_document() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    own_terms bigint[] := term_keys(NEW.project, NEW.shelf, NEW.terms);
    own_spellings bigint[] := term_keys(NEW.project, NEW.shelf || ' spelled', NEW.spellings);
BEGIN
    INSERT INTO postings VALUES (NEW.project, NEW.shelf, NEW.number, own_terms, own_spellings);
    INSERT INTO term_counts SELECT NEW.project, unnest(own_terms || own_spellings), 1
    ON CONFLICT (project, key) DO UPDATE SET documents = term_counts.documents + 1;
    RETURN NULL;
END $$;
CREATE TRIGGER posted AFTER INSERT ON documents FOR EACH ROW EXECUTE FUNCTION post_document();

CREATE FUNCTION uncount_terms() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE term_counts SET documents = documents - 1
    WHERE project = OLD.project AND key = ANY (OLD.terms || OLD.spellings);
    DELETE FROM term_counts
    WHERE project = OLD.project AND key = ANY (OLD.terms || OLD.spellings) AND documents = 0;
    RETURN NULL;
END $$;
CREATE TRIGGER unposted AFTER DELETE ON postings FOR EACH ROW EXECUTE FUNCTION uncount_terms();

CREATE TABLE vectors (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    space TEXT NOT NULL,
    data BYTEA NOT NULL,
    details BYTEA NOT NULL,
    PRIMARY KEY (project, shelf, number, space),
    FOREIGN KEY (project, shelf, number) REFERENCES documents ON DELETE CASCADE
);

-- The points by which a document is found. An index needs a fixed width, so a point is padded
-- with zeros, which change no cosine, to the next width that has one.
CREATE TABLE points (
    project TEXT NOT NULL,
    shelf TEXT NOT NULL,
    number BIGINT NOT NULL,
    space TEXT NOT NULL,
    place INTEGER NOT NULL,
    width INTEGER NOT NULL,
    point halfvec NOT NULL,
    PRIMARY KEY (project, shelf, number, space, place),
    FOREIGN KEY (project, shelf, number, space) REFERENCES vectors ON DELETE CASCADE
);
ALTER TABLE points ALTER point SET STORAGE PLAIN;
CREATE INDEX points_384 ON points USING hnsw ((point::halfvec(384)) halfvec_ip_ops)
    WHERE width = 384;
CREATE INDEX points_1024 ON points USING hnsw ((point::halfvec(1024)) halfvec_ip_ops)
    WHERE width = 1024;
CREATE INDEX points_3072 ON points USING hnsw ((point::halfvec(3072)) halfvec_ip_ops)
    WHERE width = 3072;
