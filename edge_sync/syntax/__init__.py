"""Parsing JavaScript and TypeScript: scopes, definitions and imports."""
