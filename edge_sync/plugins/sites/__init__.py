"""Frameworks that render pages on a server, in another language: what `init` needs of them."""
