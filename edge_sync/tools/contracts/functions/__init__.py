"""The exchanges that are no request: with the app's functions, and with what handles an action."""
