"""New tools from operations and from types, and the conventional folder."""
