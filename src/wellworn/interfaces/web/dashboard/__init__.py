"""The dashboard: `app` holds the pages, and `local` serves them to one person on loopback."""
