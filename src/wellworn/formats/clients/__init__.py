"""The transcripts of coding clients: one module a client."""
