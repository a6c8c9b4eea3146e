"""What became of the keys, the method and the bounds that a tool's exchange relies on."""
