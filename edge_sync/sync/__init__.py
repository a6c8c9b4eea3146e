"""The pipeline behind `generate`: brief, stage, gate, apply, undo."""
