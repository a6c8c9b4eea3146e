"""Server libraries and hosts: how they declare endpoints."""
