"""Words, shell commands, error signatures, redaction and embeddings."""
