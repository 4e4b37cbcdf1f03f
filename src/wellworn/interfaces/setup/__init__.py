"""Wiring wellworn into the coding clients, taking it out again, and checking on it."""
