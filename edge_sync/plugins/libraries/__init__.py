"""Libraries that app code calls: components, stores, validators and HTTP clients."""
