"""What keeps secrets and private files out of every prompt, report and log."""
