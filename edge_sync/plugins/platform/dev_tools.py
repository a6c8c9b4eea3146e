"""Test runners and component workshops. Their line of the table names the folders to skip."""

from edge_sync.plugins.plugin import Plugin

_LOGS = "bunyan consola debug loglevel pino tslog winston"
_ANALYTICS = """
@amplitude @bugsnag @datadog @microsoft/applicationinsights-web @openpanel @opentelemetry @segment
@sentry @vercel/analytics firebase/analytics logrocket mixpanel-browser plausible-tracker posthog-js
posthog-node react-ga4
"""
_TOASTS = "react-hot-toast react-toastify sonner svelte-sonner vue-sonner vue-toastification"

PLUGIN = Plugin(
    loggers=(*_LOGS.split(), *_ANALYTICS.split(), *_TOASTS.split()),
    analytics_globals=("dataLayer", "fbq", "gtag", "plausible", "posthog", "umami"),
    id_makers=("@paralleldrive/cuid2", "cuid", "nanoid", "ulid", "uuid"),
)
