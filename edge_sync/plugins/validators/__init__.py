"""Libraries that build validators, which we read as types and as JSON Schema."""
