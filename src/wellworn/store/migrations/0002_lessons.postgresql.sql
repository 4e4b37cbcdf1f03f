-- A document whose terms are made again keeps its vectors, and gets new postings.
CREATE FUNCTION unpost_document() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM postings WHERE project = OLD.project AND shelf = OLD.shelf AND number = OLD.number;
    RETURN NEW;
END $$;
CREATE TRIGGER unposting BEFORE UPDATE OF terms ON documents
FOR EACH ROW EXECUTE FUNCTION unpost_document();
CREATE TRIGGER reposted AFTER UPDATE OF terms ON documents
FOR EACH ROW EXECUTE FUNCTION post_document();
