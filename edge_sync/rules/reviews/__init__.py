"""Rules that ask whether a tool must follow a change in the app."""
