"""The values and types of expressions, as far as they are known without running them."""
