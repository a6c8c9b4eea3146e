"""What a tool, a function, an endpoint or a form takes, gives and does, as plain data."""
