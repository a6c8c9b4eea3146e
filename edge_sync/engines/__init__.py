"""The agents that judge what analysis cannot prove."""
