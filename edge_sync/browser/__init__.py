"""The page side: proving tools in a real browser."""
