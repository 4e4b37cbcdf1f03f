"""Ways in: each translates a request, calls `api` and formats the answer."""
