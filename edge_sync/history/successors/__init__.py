"""What became of a name, a file, a route or a parameter that a tool used."""
