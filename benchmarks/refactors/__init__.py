"""Random refactors of generated apps, with the tools executed before and after `generate`."""
