"""Libraries that call a model. A tool beside them is for that model, and not the page's."""

from edge_sync.plugins.plugin import Plugin

_PACKAGES = ("ai", "openai", "genkit")
_SCOPES = ("@anthropic-ai", "@ai-sdk", "@langchain", "@openai", "@mastra", "@copilotkit")

PLUGIN = Plugin(
    model_imports=(*_PACKAGES, *(f"{name}/*" for name in (*_PACKAGES, *_SCOPES)), "@google/gen*")
)
