"""From episodes to procedures, fixes and graphs. No I/O."""
