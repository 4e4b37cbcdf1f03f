"""Optional helpers that ask a language model."""
