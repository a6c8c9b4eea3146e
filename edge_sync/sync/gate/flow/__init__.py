"""What code does and on what conditions, read for one side of a change."""
