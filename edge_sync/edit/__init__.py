"""Minimal text edits to source files."""
