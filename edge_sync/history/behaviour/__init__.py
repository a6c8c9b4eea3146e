"""What a piece of the app does for a tool, less all that cannot reach its result or its effects."""
