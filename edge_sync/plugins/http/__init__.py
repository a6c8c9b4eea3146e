"""Libraries that send requests."""
