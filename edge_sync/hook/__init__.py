"""Installing and removing the post-commit hook."""
