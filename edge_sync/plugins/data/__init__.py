"""Databases, and libraries over the browser's storage."""
