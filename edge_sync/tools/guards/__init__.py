"""The conditions that stand before a piece of code, and what they ask."""
