"""Warnings about what the app publishes to agents, and to whom."""
