"""`Memory` and its groups: each operation, once."""
