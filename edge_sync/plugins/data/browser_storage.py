"""Libraries over IndexedDB and cookies."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_DEXIE = Verbs(
    "storage",
    reads="get bulkGet where filter orderBy toArray toCollection count each",
    writes="add put update bulkAdd bulkPut bulkUpdate modify",
    deletes="delete bulkDelete clear",
    harmless="transaction table open",
)
_IDB = Verbs(
    "storage",
    reads="get getAll getAllKeys getFromIndex getAllFromIndex count openCursor",
    writes="add put",
    deletes="delete clear deleteDB",
    harmless="openDB transaction objectStore index",
)
_KEYS = Verbs(
    "storage",
    reads="get getMany getItem keys values entries",
    writes="set setMany setItem update",
    deletes="del delMany remove removeItem clear",
)

PLUGIN = Plugin(
    verbs={("dexie", ANY): _DEXIE, ("idb", ANY): _IDB}
    | {(name, ANY): _KEYS for name in ("idb-keyval", "localforage", "js-cookie")}
)
