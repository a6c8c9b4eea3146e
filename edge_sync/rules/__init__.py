"""The rules: tools and changes in, findings out."""
