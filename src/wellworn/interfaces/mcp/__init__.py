"""The MCP server: the same tools and resources over stdio and over HTTP."""
