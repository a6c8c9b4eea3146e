"""The ways to register a tool, and the libraries whose tools only look like ours."""
