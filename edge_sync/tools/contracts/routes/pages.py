"""The keys of the query that a page reads."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import partial

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_expression, follow_parameter
from edge_sync.infer.values import Env, Input, Struct, as_function, root_env, text_of
from edge_sync.plugins.calling import mentions_of
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite
from edge_sync.report.results import Place
from edge_sync.routing.route import Route
from edge_sync.routing.serving import PAGE_QUERY, QUERY, UNREAD, Source
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import named, place_of, symbol
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declared_names
from edge_sync.tools.contracts.routes.endpoints import Endpoint, endpoint_of
from edge_sync.tools.contracts.routes.page_files import PageFiles
from edge_sync.tools.contracts.routes.parts import Spelling
from edge_sync.tools.contracts.routes.stages import shared_stages
from edge_sync.tools.contracts.routes.usage import Usage
from edge_sync.tools.contracts.routes.validation import checked_fields, parser_given

_WHOLE: Path = (QUERY,)
_SUBSCRIPT = re.compile(rb"""[\w).]\[["']""")


def page_query(project: Project, page: Route, sent: Collection[Path]) -> Fields:
    """What its own code reads, and those of the `sent` keys that code around it reads.

    It is complete if its own code reads some key, and no code that may run on it hands the query
    on. Where it reads none, it may use a way that we do not know.
    """
    if not any(map(_is_key, sent)):
        return Fields()
    own, around = _on_page(project, page)
    known = _keys(own)
    is_all_seen = page.kind == "page" and _keeps(own) and _keeps(around)  # unlike a plain file's
    is_complete = known and is_all_seen and _loader_keeps(project, page)
    # A key such as `set` cannot be told from the method.
    methods = {step.partition("(")[0] for step in own.spelling.steps[PAGE_QUERY]}
    maybe = {(QUERY, name): Field() for name in methods} | _keys(around)
    known = {at: maybe[at] for at in maybe.keys() & sent} | known
    return Fields(known, frozenset([_WHOLE] if is_complete else []))


def _on_page(project: Project, page: Route) -> tuple[Usage, Usage]:
    """What its own code does with the query, and what code around it does."""
    files = PageFiles(project, page)
    own, around = Usage(project.once(Spelling)), Usage(project.once(Spelling))
    for path in sorted(project.once(_sources), key=lambda path: not files.is_near(path)):
        if not files.is_near(path) and not (_keeps(own) and _keeps(around)):
            break  # no further file can make the keys complete
        usage = project.once_for(_usage, project, path)
        standing = files.standing(path) if usage.read or not _keeps(usage) else "apart"
        if standing != "apart":
            (own if standing == "own" else around).absorb(usage)
    for call in _keyed_calls(project, own.keyed | around.keyed):
        if (standing := files.standing(call.file)) != "apart":
            _read_given_keys(call, own if standing == "own" else around, root_env(project))
    return own, around


def _keyed_calls(project: Project, functions: set[str]) -> Iterator[Code]:
    for name in sorted(functions):
        yield from filter(None, map(calls.call_of, mentions_of(project, name)))


def _read_given_keys(call: Code, usage: Usage, env: Env) -> None:
    """Of `useParam("tab")`, or of a library's function that takes an object of them."""
    given = CallSite(call, env).argument(0)
    is_alone = len(calls.arguments_of(call)) == 1  # options may give the keys other names
    listed = given.members.values() if isinstance(given, Struct) and is_alone else ()
    for key, code in ((text_of(given), call), *((one.name, one.code) for one in listed)):
        if key and code:
            usage.read.setdefault((QUERY, key), Field(place=place_of(code)))
            usage.lost.add(_WHOLE)


def _keeps(usage: Usage) -> bool:
    """It neither hands the query on nor goes through all its entries."""
    return _WHOLE not in usage.lost and (QUERY, "*") not in usage.read


def _loader_keeps(project: Project, page: Route) -> bool:
    """Whether no library is given the whole request or its address, here or by middleware."""
    loader = endpoint_of(project, page, "get")
    if loader is None:
        loader = Endpoint(project, page.serving, "get")
        loader.add_shared(shared_stages(project, page.file, page.serving))
    return _WHOLE in loader.inputs().complete


def _is_key(path: Path) -> bool:
    return len(path) == 2 and path[0] == QUERY and path[1] != "*"


def _keys(usage: Usage) -> dict[Path, Field]:
    return {path: Field(place=one.place) for path, one in usage.read.items() if _is_key(path)}


def _sources(project: Project) -> dict[str, list[Source]]:
    """For each file, the words by which it may get at the query of the page that it runs on."""
    plugins, search = project.plugins.active(Plugin), project.search
    sources = dict.fromkeys(one for plugin in plugins for one in plugin.serving.sources)
    search.prepare(one.word for one in sources)
    found: dict[str, list[Source]] = {}
    for source in sources:
        for path in search.files(source.word):
            if _applies(source, search.content[path]):
                found.setdefault(path, []).append(source)
    return found


def _usage(project: Project, path: str) -> Usage:
    usage = Usage(project.once(Spelling))
    for source in project.once(_sources)[path]:
        _read(source, project.module(path), usage, root_env(project))
    return usage


def _applies(source: Source, data: bytes) -> bool:
    def has(word: str) -> bool:
        return next(whole_offsets(data, word), None) is not None

    return has(source.word) and (not source.beside or any(map(has, source.beside)))


def _read(source: Source, module: Module | None, usage: Usage, env: Env) -> None:
    if module is None or _is_out_of_sight(source, module):
        usage.lost.add(_WHOLE)
    _read_markup(source, module, usage)
    for name in module.names(source.word) if module else ():
        usage.keyed |= _keyed_by(source, name)
        if source.part == UNREAD or name.parent.field("alias"):  # imported under another name
            usage.lost.add(_WHOLE)
        elif source.form == "option":
            _read_option(name, source.part, usage, env)
        else:
            for code in _holders(source, name, env):
                follow = follow_parameter if _is_bound(code) else follow_expression
                usage.follow(source.part, partial(follow, code, env))


def _keyed_by(source: Source, name: Code) -> set[str]:
    """A library's function, or the one around `name` if it reads the key that it is given."""
    if source.part == UNREAD:
        return {source.word}
    function = name.enclosing(FUNCTIONS)
    first = declared_names(next(iter(calls.parameter_list(function)), None)) if function else []
    if function and first and f".get({first[0].text})" in function.text:
        return {symbol(named(function))} - {""}
    return set()


def _read_markup(source: Source, module: Module | None, usage: Usage) -> None:
    """Templates are not parsed, so these keys may not be all."""
    if module is None or source.in_markup is None or module.is_all_script:
        return
    for match in source.in_markup.finditer(module.data):
        if not module.is_script(match.start()):
            place = Place(module.path, module.line_at(match.start()), "")
            usage.read.setdefault((QUERY, match[1].decode()), Field(place=place))
            usage.lost.add(_WHOLE)


def _is_bound(code: Code) -> bool:
    """Whether it is a parameter or a part of a pattern, and no expression."""
    around = code.parent
    if around.kind in ("object_pattern", "array_pattern", "pair_pattern", "formal_parameters"):
        return True
    return around.field("parameter") is code or code.kind.endswith("_pattern")


def _is_out_of_sight(source: Source, module: Module) -> bool:
    """In markup, where a common word counts only as a member, or as in `route["query"]`."""
    for offset in module.offsets(source.word):
        if _SUBSCRIPT.fullmatch(module.data[max(offset - 3, 0) : offset]):
            return True
        is_member = module.data.endswith(b".", 0, offset)
        if not module.is_script(offset) and (is_member or not source.beside):
            return True
    return module.could_hide(source.word)


def _holders(source: Source, name: Code, env: Env) -> Iterator[Code]:
    """The expressions, patterns and parameters that are given what the word stands for."""
    around, call = name.parent, calls.call_of(name)
    if source.form == "call":
        yield from map(_first_of_pair, filter(None, [call]))
    elif around.kind == "member_expression" and around.children[-1] is name:
        if not call and _may_be_the_address(source, around, env):
            yield from source.listeners(around) or [around]
    elif around.kind == "pair_pattern" and around.children[0] is name:
        yield around.children[-1]
    elif name.kind == "shorthand_property_identifier_pattern":
        yield name


def _may_be_the_address(source: Source, access: Code, env: Env) -> bool:
    if access.parent.kind == "assignment_expression" and access.parent.children[0] is access:
        return False
    return not source.beside or not isinstance(evaluate(access.children[0], env), Struct | Input)


def _first_of_pair(call: Code) -> Code:
    """In `const [query, setQuery] = …`, the second only writes."""
    target = call.parent.children[0]
    is_pair = call.parent.kind == "variable_declarator" and target.kind == "array_pattern"
    if not is_pair or not target.children or target.text[1:].lstrip().startswith(","):
        return call
    return target.children[0]


def _read_option(name: Code, part: str, usage: Usage, env: Env) -> None:
    """Its value is a validator of the query, or a function that is given it."""
    value = evaluate(name.parent.field("value") or name, env)
    function, parser = as_function(value), parser_given(value)
    if parser:
        usage.take(checked_fields(parser.validator, (), _WHOLE), _WHOLE)
    elif function and function.code:
        for parameter in calls.parameter_list(function.code)[:1]:
            usage.follow(part, partial(follow_parameter, parameter, function.env))
    else:
        usage.lost.add(_WHOLE)
