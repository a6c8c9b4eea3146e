"""From what a tool does to the app code behind it."""
