"""Frameworks that lay an app out: their pages, endpoints, aliases and set-up."""
