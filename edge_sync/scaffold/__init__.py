"""New tools from types, and the conventional folder."""
