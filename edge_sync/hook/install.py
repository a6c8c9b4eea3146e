"""Installing and removing the hook for one app."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.hook import chain, routes, script
from edge_sync.hook.routes import LEFTHOOK_LOCAL, LEFTHOOK_YAML, Route
from edge_sync.hook.site import COPY, Site

_EXCLUDE = f"\n# added by edge-mcp install-hook\n/{LEFTHOOK_LOCAL}\n"


@dataclass(frozen=True)
class Outcome:
    message: str
    notices: tuple[str, ...] = ()
    step: str = ""  # what the user must still do before the hook can be relied on


def install(folder: str | Path = ".", *, program: Path | None = None) -> Outcome:
    """`program` is the `edge-mcp` that the hook starts; by default this one."""
    site = Site.around(folder)
    route = routes.find_route(site)
    apps = sorted({*site.apps(), site.app})
    changed = _record_program(site, program or _this_program())
    site.record("app", apps)
    notices = list(_make_room(site, route.script))
    try:
        changed |= _write_scripts([route.script, *site.copies()], apps)
    finally:
        if notices and not route.script.exists():
            chain.restore(route.script)
    changed |= _connect(site, route)
    notices += _advice(site, route, changed)
    if route.step:
        return Outcome("The hook needs one more step.", tuple(notices), route.step)
    return Outcome(_confirmation(site, route, apps, changed), tuple(notices))


def _record_program(site: Site, program: Path) -> bool:
    changed = site.record("program", [program.as_posix()])
    if changed:  # PATH differs from shell to shell, which is no reason to write again
        search_path = dict.fromkeys(p for p in os.get_exec_path() if Path(p).is_absolute())
        site.record("path", [":".join(map(_as_sh_path, search_path))])
    return changed


def _advice(site: Site, route: Route, changed: bool) -> Iterator[str]:
    if changed and not route.script.is_relative_to(site.common):
        files = " and ".join(site.show(path) for path in (route.script, route.caller) if path)
        yield f"commit {files} to share the hook with your team"
    if route.lefthook_locals:
        yield f"created {LEFTHOOK_LOCAL}; run this again in a worktree that you add later"


def _confirmation(site: Site, route: Route, apps: list[str], changed: bool) -> str:
    done = "Installed" if changed else "Already installed:"
    manager = f", run by {route.manager}" if route.manager else ""
    where = "" if apps == ["."] else f" in {', '.join(apps)}"
    return (
        f"{done} {site.show(route.script)}{manager}.\n"
        f"A commit with [edge-mcp] in its message now runs `edge-mcp generate`{where}."
    )


def uninstall(folder: str | Path = ".") -> Outcome:
    """Takes out the apps at or below `folder`, and with the last of them the hook."""
    site = Site.around(folder)
    apps = site.apps()
    staying = [app for app in apps if not f"{app}/".startswith(site.repo.prefix)]
    if not apps:
        return Outcome("The hook is not installed.")
    if staying == apps:
        raise EdgeError(
            f"the hook is installed for {', '.join(apps)}, not for {site.app};"
            " run this there, or at the repository's top to remove it for all"
        )
    if staying:
        _write_scripts(site.copies(), staying)
        site.record("app", staying)
        return Outcome(f"Removed {site.app} from the hook. It still runs in {', '.join(staying)}.")
    for copy in site.copies():
        _remove_script(site, copy)
    _disconnect(site)
    notices = (*_remaining_calls(site), *_restore_orphans(site))
    site.forget()
    return Outcome("Removed the hook.", notices)


def _this_program() -> Path:
    # Not resolved: a link such as pipx's outlives the environment that it points into.
    started = Path(sys.argv[0]).absolute()
    if started.stem == "edge-mcp":
        return started
    found = shutil.which("edge-mcp", path=sysconfig.get_path("scripts")) or shutil.which("edge-mcp")
    if not found:
        raise EdgeError("the hook needs the `edge-mcp` command; put it on PATH and run this again")
    return Path(found).absolute()


def _as_sh_path(folder: str) -> str:
    """Git for Windows spells `C:\\tools` as `/C/tools`."""
    path = Path(folder).as_posix()
    return f"/{path[0]}{path[2:]}" if path[1:2] == ":" else path


def _make_room(site: Site, place: Path) -> Iterator[str]:
    if not os.path.lexists(place) or script.is_ours(place):
        return
    if place.name.endswith(COPY):
        raise EdgeError(f"{site.show(place)} is not our script; move it away and run this again")
    is_on = os.access(place, os.X_OK)
    if displaced := chain.set_aside(place):
        yield f"an earlier hook, overwritten along with ours, is kept as {site.show(displaced)}"
    yield (
        f"the existing hook moved to {site.show(chain.chained(place))}"
        f" and {'still runs, first' if is_on else 'stays switched off'}"
    )


def _write_scripts(paths: list[Path], apps: list[str]) -> bool:
    written = [script.write(path, script.render(apps, script.read(path)), 0o755) for path in paths]
    return any(written)


def _connect(site: Site, route: Route) -> bool:
    if hook := route.caller:
        if hook.exists():
            return script.write(hook, script.with_call(script.read(hook)))
        return script.write(hook, script.with_call(None), 0o755)
    exclude = site.common / "info" / "exclude"
    if route.lefthook_locals and _EXCLUDE not in script.read(exclude):
        script.write(exclude, script.read(exclude) + _EXCLUDE)
    for path in route.lefthook_locals:
        script.write(path, LEFTHOOK_YAML)
    return bool(route.lefthook_locals)


def _remove_script(site: Site, copy: Path) -> None:
    added = script.without_block(script.read(copy))
    if copy.name.endswith(COPY) or not os.path.lexists(chain.chained(copy)):
        script.write(copy, added) if added else copy.unlink()
    elif added:
        raise EdgeError(
            f"{site.show(copy)} has lines of your own outside our block, which restoring the"
            f" earlier hook would lose; move them to {site.show(chain.chained(copy))} and run"
            " this again"
        )
    else:
        chain.restore(copy)


def _disconnect(site: Site) -> None:
    for hook in (folder / "post-commit" for folder in site.folders):
        if script.has_call(text := script.read(hook)) and not hook.is_symlink():
            rest = script.without_call(text)
            hook.unlink() if rest is None else script.write(hook, rest)
    _remove_lefthook_locals(site)


def _remove_lefthook_locals(site: Site) -> None:
    for local in (top / LEFTHOOK_LOCAL for top in site.worktrees()):
        if script.read(local) == LEFTHOOK_YAML:
            local.unlink()
    exclude = site.common / "info" / "exclude"
    if _EXCLUDE in script.read(exclude) and not (site.repo.top / LEFTHOOK_LOCAL).exists():
        script.write(exclude, script.read(exclude).replace(_EXCLUDE, ""))


def _remaining_calls(site: Site) -> Iterator[str]:
    theirs = [*routes.lefthook_configs(site.repo.top), *(f / "post-commit" for f in site.folders)]
    if config := routes.simple_git_hooks_config(site):
        theirs.append(config[0])
    for path in theirs:
        if COPY in script.read(path):
            yield f"{site.show(path)} still calls {COPY}; take that call out"


def _restore_orphans(site: Site) -> Iterator[str]:
    """A manager that deleted or overwrote our script left the hook that it chained behind."""
    slot = site.common / "hooks" / "post-commit"
    kept = chain.chained(slot)
    if not os.path.lexists(kept):
        return
    if os.path.lexists(slot) and script.read(slot) != script.read(kept):
        yield f"another hook has taken {site.show(slot)}; the earlier one is {site.show(kept)}"
    else:
        chain.restore(slot)
