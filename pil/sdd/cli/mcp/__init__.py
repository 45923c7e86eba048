"""The optional MCP server."""
