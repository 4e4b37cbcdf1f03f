"""From a graph and observations to decisions. No I/O."""
