"""How `add` writes a tool that works only in a component, in each framework's own way."""
