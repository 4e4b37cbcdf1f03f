"""Sharing a memory through a server: the `client`, the `server`, and the `wire` between them."""
