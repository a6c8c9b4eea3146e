"""Tools that are declared as `<form toolname>`."""
