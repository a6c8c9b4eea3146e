"""Tools that are not one object with a name and a handler, and those that cannot be read."""
