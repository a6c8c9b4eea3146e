"""The GitHub Action: `prepare`, `examine` and `publish`, each a step of action.yml."""
