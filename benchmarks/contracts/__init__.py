"""How many changes to the contracts of real apps `check` proves to break a tool."""
