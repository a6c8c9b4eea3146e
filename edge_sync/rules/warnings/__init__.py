"""Rules that give advice."""
