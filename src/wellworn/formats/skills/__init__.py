"""Procedures as Markdown: Agent Skills, a section of AGENTS.md, and runbooks."""
