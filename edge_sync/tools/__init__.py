"""Finding descriptors, their links and the registrar."""
