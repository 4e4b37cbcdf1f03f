"""Talking to a wellworn server: what is sent, how, and what this machine keeps for it."""
