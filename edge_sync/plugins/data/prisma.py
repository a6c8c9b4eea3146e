"""Prisma's client."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_CLIENT = Verbs(
    "database",
    reads="findMany findUnique findUniqueOrThrow findFirst findFirstOrThrow"
    " count aggregate groupBy",
    writes="create createMany createManyAndReturn update updateMany updateManyAndReturn upsert",
    deletes="delete deleteMany",
    sql="$queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe",
    harmless="$transaction $connect $disconnect",
)

PLUGIN = Plugin(
    server_only=("@prisma/client", "@prisma/adapter-*"), verbs={("@prisma/client", ANY): _CLIENT}
)
