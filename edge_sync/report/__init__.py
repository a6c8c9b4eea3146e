"""The result types and their printed forms."""
