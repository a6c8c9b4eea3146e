"""Rules that prove a tool broken."""
