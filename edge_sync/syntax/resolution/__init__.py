"""From an import's specifier to the file that it names."""
