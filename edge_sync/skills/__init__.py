"""Finding, fetching and caching skills."""
