"""All that we know of frameworks and libraries: one module for each, listed in `table.py`."""
