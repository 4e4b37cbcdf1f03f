"""SQL, written once for every engine."""
