"""Cloud Firestore, in the browser and on a server."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_FIRESTORE = Verbs(
    "database",
    reads="getDoc getDocs getCountFromServer get",
    writes="addDoc setDoc updateDoc add set update",
    deletes="deleteDoc delete",
    harmless="getFirestore collection doc query where orderBy limit serverTimestamp",
)

PLUGIN = Plugin(verbs={(name, ANY): _FIRESTORE for name in ("firebase", "firebase-admin")})
