"""MongoDB's driver, and Mongoose."""

from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs

_COLLECTION = Verbs(
    "database",
    reads="find findOne findById countDocuments distinct exists",
    writes="insertOne insertMany updateOne updateMany replaceOne findOneAndUpdate"
    " findByIdAndUpdate bulkWrite create save",
    deletes="deleteOne deleteMany findOneAndDelete findByIdAndDelete drop",
    harmless="connect db collection",
)

PLUGIN = Plugin(
    server_only=("mongodb", "mongoose"),
    verbs={(name, ANY): _COLLECTION for name in ("mongodb", "mongoose")},
)
