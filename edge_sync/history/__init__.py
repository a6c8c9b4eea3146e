"""What the app was, and where a name or a route went."""
