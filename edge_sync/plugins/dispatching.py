"""How a tool gets at the app's Redux store. Slices and RTK Query share it."""

from __future__ import annotations

import re

from edge_sync.plugins.calling import Call, Subject, exported, exports_made_by
from edge_sync.syntax import definitions
from edge_sync.workspace.file_kinds import is_typescript

_STORES = (
    ("@reduxjs/toolkit", "configureStore"),
    ("redux", "createStore"),
    ("redux", "legacy_createStore"),
)
_TYPED_HOOK = re.compile(r"= ?(?:\(\) ?=> ?)?useDispatch\b")


def dispatched(subject: Subject, call: Call, ending: str = "") -> Call:
    """`call` gives the action, and `ending` follows the dispatch."""
    stores = [access for access, _ in exports_made_by(subject.project, *_STORES)]
    call = call.replace(is_dispatched=True)
    if len(stores) == 1:
        expression = f"{stores[0].root}.dispatch({call.expression}){ending}"
        return call.replace(expression=expression, imports=(*call.imports, stores[0]))
    if not subject.project.search.files("react-redux"):
        raise subject.declined("is for one store to dispatch; export the app's store, and no other")
    return _through_the_hook(
        subject, call.replace(expression=f"dispatch({call.expression}){ending}")
    )


def selected(subject: Subject, call: Call) -> Call:
    """`call` gives a selector, which is to be given the state."""
    stores = [access for access, _ in exports_made_by(subject.project, *_STORES)]
    if len(stores) == 1:
        expression = f"{call.expression}({stores[0].root}.getState())"
        return call.replace(expression=expression, imports=(*call.imports, stores[0]))
    cast = " as never" if is_typescript(subject.definition.file) else ""
    return call.replace(
        expression=f"{call.expression}(store.getState(){cast})",
        packages={"useStore": "react-redux"},
        in_component=("const store = useStore()",),
    )


def _through_the_hook(subject: Subject, call: Call) -> Call:
    """A store that is made for each request is known only to the components below it."""
    for module in subject.project.modules_with("useDispatch"):
        for code in definitions.top_level(module):
            hook = exported(definitions.name_of(code))
            if hook and code.kind == "variable_declarator" and _TYPED_HOOK.search(code.text[:200]):
                statement = f"const dispatch = {hook.root}()"
                return call.replace(imports=(*call.imports, hook), in_component=(statement,))
    statement = "const dispatch = useDispatch()"
    return call.replace(packages={"useDispatch": "react-redux"}, in_component=(statement,))
