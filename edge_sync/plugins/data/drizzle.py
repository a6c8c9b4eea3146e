"""Drizzle's query builder."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_BUILDER = Verbs(
    "database",
    reads="select selectDistinct selectDistinctOn findMany findFirst $count",
    writes="insert update",
    deletes="delete",
    sql="execute run",
    harmless="transaction batch sql eq ne gt gte lt lte and or not like ilike inArray notInArray"
    " isNull isNotNull between exists asc desc count sum avg min max",
)

PLUGIN = Plugin(verbs={("drizzle-orm", ANY): _BUILDER})
