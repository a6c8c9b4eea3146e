"""Find every regular expression in Python source, and how it is used."""

import ast
import inspect
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

WORD = "word"  # stands for a user's text inside a pattern
_FLAGS_AT = {"compile": 1, "split": 3, "sub": 4, "subn": 4}
_FLAGS_AT |= dict.fromkeys(("match", "fullmatch", "search", "findall", "finditer"), 2)


@dataclass(frozen=True)
class Use:
    place: str
    pattern: str
    flags: int
    method: str  # `match`, `fullmatch`, or `finditer` for all that try every position


class Source:
    """One module: its text, and the values of its top-level names."""

    def __init__(self, path: str, text: str, names: dict) -> None:
        self.path, self.names, self.tree = path, names, ast.parse(text)
        self.lines = text.encode().splitlines()
        self.parents = {c: p for p in ast.walk(self.tree) for c in ast.iter_child_nodes(p)}

    def function_around(self, node: ast.AST) -> ast.AST:
        while node in self.parents and not isinstance(node, ast.FunctionDef):
            node = self.parents[node]
        return node

    def raw_strings_in_tables(self) -> Iterator[str]:
        for node, parent in self.parents.items():
            is_listed = isinstance(node, ast.Constant) and isinstance(parent, ast.Dict | ast.Tuple)
            if is_listed and self.lines[node.lineno - 1].startswith(b"r", node.col_offset):
                yield _text(node.value)

    def value(self, node: ast.expr) -> object:
        return eval(compile(ast.Expression(node), self.path, "eval"), dict(self.names))


def uses(sources: list[Source]) -> Iterator[Use]:
    methods = _methods_by_pattern(sources)
    for source in sources:
        for call in source.parents:
            if _function_of_re(call, source):
                place, flags = f"{source.path}:{call.lineno}", _flags(call, source)
                ways = itertools.product(_patterns(call, source), _methods(call, source, methods))
                yield from (Use(place, pattern, flags, method) for pattern, method in sorted(ways))


def _function_of_re(node: ast.AST, source: Source) -> str | None:
    """By what is called and not by its name, so that `cache(re.compile)` counts."""
    called = inspect.unwrap(_named(node.func, source)) if isinstance(node, ast.Call) else None
    return next((name for name in _FLAGS_AT if called is getattr(re, name)), None)


def _patterns(call: ast.Call, source: Source) -> set[str]:
    """A pattern that is handed in may be any of the module's raw strings that stand in a table."""
    found = set(_spellings(call.args[0], source))
    if found == {WORD}:
        found.update(source.raw_strings_in_tables())
    return found


def _flags(call: ast.Call, source: Source) -> int:
    given = call.args[_FLAGS_AT[_function_of_re(call, source)] :]
    given += [keyword.value for keyword in call.keywords if keyword.arg == "flags"]
    with suppress(IndexError, NameError):
        return int(source.value(given[0]))
    return 0


def _method(name: str | None) -> str:
    """A pattern that is passed on may be used in any way, so the slowest is assumed."""
    return name if name in ("match", "fullmatch") else "finditer"


def _methods_by_pattern(sources: list[Source]) -> dict[re.Pattern, set[str]]:
    found: dict[re.Pattern, set[str]] = {}
    for source in sources:
        for node, parent in source.parents.items():
            value = _named(node, source)
            if isinstance(value, re.Pattern) and getattr(parent, "attr", "") != "pattern":
                found.setdefault(value, set()).add(_method(getattr(parent, "attr", None)))
    return found


def _named(node: ast.AST, source: Source) -> object:
    match node:
        case ast.Name(name, ast.Load()):
            return source.names.get(name)
        case ast.Attribute(ast.Name(module), name):
            return getattr(source.names.get(module), "__dict__", {}).get(name)
    return None


def _methods(call: ast.Call, source: Source, known: dict[re.Pattern, set[str]]) -> set[str]:
    function = _function_of_re(call, source)
    if function != "compile":
        return {_method(function)}
    match source.parents[call]:
        case ast.Assign([ast.Name(name)]) if isinstance(source.names.get(name), re.Pattern):
            return known.get(source.names[name], {"finditer"})
        case parent:
            return {_method(getattr(parent, "attr", None))}


def _spellings(node: ast.expr, source: Source) -> list[str]:
    """The texts that an expression can have, with WORD for each part that comes from outside."""
    with suppress(NameError, TypeError, AttributeError):
        return [_text(source.value(node))]
    match node:
        case ast.JoinedStr(parts):
            return _joined(parts, source)
        case ast.BinOp(left, ast.Add(), right):
            return _joined([left, right], source)
        case ast.BinOp(left, ast.Mod(), right):
            return _filled(left, getattr(right, "elts", [right]), source)
        case ast.Call(ast.Attribute(separator, "join"), [parts]):
            return [_spellings(separator, source)[0].join(_spellings(parts, source) * 3)]
        case ast.Name(name):
            return list(_assigned(name, source.function_around(node), source)) or [WORD]
    return [text for part in _choices(node) for text in _spellings(part, source)] or [WORD]


def _choices(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.FormattedValue(inner) | ast.ListComp(inner) | ast.GeneratorExp(inner):
            return [inner]
        case ast.Call(ast.Attribute(inner, "encode")):
            return [inner]
        case ast.IfExp(_, first, second):
            return [first, second]
    return []


def _filled(form: ast.expr, parts: list[ast.expr], source: Source) -> list[str]:
    text = _spellings(form, source)[0].replace("%b", "%s")
    choices = (_spellings(part, source) for part in parts)
    return [text % values for values in itertools.product(*choices)]


def _joined(parts: list[ast.expr], source: Source) -> list[str]:
    choices = (_spellings(part, source) for part in parts)
    return ["".join(texts) for texts in itertools.product(*choices)]


def _assigned(name: str, scope: ast.AST, source: Source) -> Iterator[str]:
    for node in ast.walk(scope):
        match node:
            case ast.Assign([ast.Name(target)], value) if target == name:
                if name not in _names(value):
                    yield from _spellings(value, source)
            case ast.For(target, rows) | ast.comprehension(target, rows) if name in _names(target):
                loop = f"[{name} for {ast.unparse(target)} in {ast.unparse(rows)}]"
                with suppress(NameError):
                    yield from map(_text, source.value(ast.parse(loop, mode="eval").body))


def _names(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}


def _text(value: object) -> str:
    value = getattr(value, "pattern", value)
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
