"""`add` for a form: the attributes that make it a tool."""
