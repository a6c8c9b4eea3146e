"""An app's files in any state, and what a run stores for the next."""
