"""Supabase's tables and buckets."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_CLIENT = Verbs(
    "database",
    reads="select download list getUser getSession",
    writes="insert update upsert upload",
    deletes="delete remove",
    harmless="createClient createBrowserClient createServerClient from schema",
)

PLUGIN = Plugin(verbs={(name, ANY): _CLIENT for name in ("@supabase/supabase-js", "@supabase/ssr")})
