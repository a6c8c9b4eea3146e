"""What the one tool of a small app sends."""

from edge_sync.infer.values import Const, Input, Struct, is_nothing
from edge_sync.tools.index import index_tools
from edge_sync.tools.linking.linker import messages_of
from edge_sync.workspace.app import open_app
from tests.apps import tool_file


def sent(repo, head, body, kind="request", files=None):
    repo.write({"src/tools.ts": tool_file(head, body), **(files or {})})
    app = open_app(repo.root)
    (tool,) = index_tools(app, app.tree).tools
    found = [*messages_of(tool), *tool.trace.requests_behind]
    return [one for one in found if one.kind == kind and (one.sure or kind == "request")]


def plain(value):
    """`<id>` is the input `id`, None is nothing sent, and `?` is unknown."""
    if isinstance(value, Struct):
        return {name: plain(member.load()) for name, member in value.members.items()}
    if isinstance(value, Input):
        return f"<{'.'.join(value.path)}>"
    if isinstance(value, Const):
        return value.value
    return None if is_nothing(value) else "?"


def summary(message):
    return message.method, message.text, plain(message.query()), plain(message.body())
