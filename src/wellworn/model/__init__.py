"""The typed values and their own rules."""
