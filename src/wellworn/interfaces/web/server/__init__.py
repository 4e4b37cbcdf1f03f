"""`wellworn serve`: the JSON API, the MCP tools and the dashboard, behind tokens."""
