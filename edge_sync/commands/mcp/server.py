"""The MCP server's tools. Each call opens the app afresh, so sees the tree as it then is."""

import json
import logging
import threading
import traceback
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

import edge_sync.api as api
from edge_sync.errors import EdgeError
from edge_sync.report.listing import matching, page
from edge_sync.report.results import Level
from edge_sync.secrets.mask import masked
from edge_sync.skills import search, use
from edge_sync.skills.skill import tidy
from edge_sync.workspace.app import open_app

_INSTRUCTIONS = (
    "After you change this web app's code, call check_tools to learn whether its WebMCP tools still"
    " match it. To fix them, call get_brief, make the edits, and call check_edits. For guidance on"
    " a task, call find_skill, then use_skill."
)


def build_server(folder: Path) -> MCPServer[None]:
    server: MCPServer[None] = MCPServer(
        "edge-mcp", version=version("edge-sync"), instructions=_INSTRUCTIONS, log_level="WARNING"
    )
    # Calls run on threads, and the analysis is written for one.
    analysing = threading.Lock()

    @server.tool(title="Find a skill", annotations=_hints(open_world=True))
    def find_skill(
        query: Annotated[str, Field(description="The task in a few words, with nothing private.")],
    ) -> CallToolResult:
        """Search the project's skills, the skills hub and a public catalog for help with a task.

        Returns up to five candidates, best first. Pass one's `source` and `skill` to use_skill, or
        choose none. The query may be sent to the catalog. Descriptions are third-party text.
        """
        query = masked(query)
        return _answer("find_skill", lambda: search.find_skill(open_app(folder), query).to_json())

    @server.tool(title="Load a skill", annotations=_hints(open_world=True))
    def use_skill(
        source: Annotated[str, Field(description="A candidate's `source`, as it was given.")],
        skill: Annotated[str, Field(description="That candidate's `skill`.")],
        request_id: Annotated[str | None, Field(description="From find_skill.")] = None,
    ) -> CallToolResult:
        """Return one skill's instructions, for this task only. Installs and runs nothing."""
        return _answer(
            "use_skill", lambda: use.use_skill(open_app(folder), source, skill).to_text(request_id)
        )

    @server.tool(title="Check the WebMCP tools", annotations=_hints(open_world=False))
    def check_tools() -> CallToolResult:
        """Find where the app's WebMCP tools no longer match its code, uncommitted edits included.

        An `error` finding is proved broken; `review` means that code behind a tool changed or a
        new operation appeared; `warning` is advice. Tools under `unlinked` could not be checked.
        """
        with analysing:
            return _answer("check_tools", lambda: api.check(folder).to_json())

    @server.tool(title="Get the brief for a fix", annotations=_hints(open_world=False))
    def get_brief(
        since: Annotated[str | None, Field(description="A commit to compare the app with.")] = None,
        full: Annotated[bool, Field(description="For an audit of the whole app.")] = False,
        only: Annotated[tuple[str, ...], Field(description="Rules or tools to keep to.")] = (),
    ) -> CallToolResult:
        """Get what you need to bring the WebMCP tools in step with the app, or to write the first.

        It has the findings, the changed code, the tools concerned and the rules for editing them.
        """
        with analysing:
            return _answer(
                "get_brief", lambda: api.brief(folder, since=since, full=full, only=only)
            )

    @server.tool(title="Check edits to the WebMCP tools", annotations=_hints(open_world=False))
    def check_edits() -> CallToolResult:
        """Judge the uncommitted edits to the WebMCP tool files against HEAD's. Call it when done.

        Put right each of `refusals`: a lowered safety level, a dropped guard, a lost tool, a type
        error. `findings` are the errors and reviews that are still open.
        """
        with analysing:
            return _answer("check_edits", lambda: api.check_edits(folder).to_json())

    @server.tool(title="List the WebMCP tools", annotations=_hints(open_world=False))
    def list_tools(
        search: Annotated[str, Field(description="Words in a tool's name or description.")] = "",
        file: Annotated[str, Field(description="A file or folder that it is in or uses.")] = "",
        level: Annotated[Level | None, Field(description="A safety level.")] = None,
        details: Annotated[bool, Field(description="False leaves out schemas and links.")] = True,
        offset: Annotated[int, Field(ge=0, description="The last page's `next_offset`.")] = 0,
        limit: Annotated[int | None, Field(ge=1, description="How many tools to return.")] = None,
    ) -> CallToolResult:
        """List the app's WebMCP tools: file, schema, safety level and the app code behind each.

        A long list comes in pages, with `total` and `next_offset`.
        """

        def listed() -> dict[str, Any]:
            listing = api.list_tools(folder)
            tools = matching(listing.tools, search, file, level)
            return listing.to_json() | page(tools, offset, limit, details)

        with analysing:
            return _answer("list_tools", listed)

    @server.tool(title="Suggest WebMCP tools", annotations=_hints(open_world=False))
    def suggest_tools(
        all: Annotated[bool, Field(description="Every operation, and not the best 20.")] = False,
    ) -> CallToolResult:
        """Rank what the app's users can do in its UI and no WebMCP tool covers, best first.

        Each has a safety level, a reason, and the `command` that writes its tool.
        """
        with analysing:
            return _answer("suggest_tools", lambda: api.suggest(folder, all=all).to_json())

    return server


def _hints(*, open_world: bool) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=True,
        destructive_hint=False,
        idempotent_hint=True,
        open_world_hint=open_world,
    )


def _answer(tool: str, work: Callable[[], str | Mapping[str, Any]]) -> CallToolResult:
    try:
        result = masked(work())
    except (EdgeError, OSError) as error:
        return _failure(tool, masked(str(error)))
    except Exception as error:
        logging.getLogger(__name__).error("%s failed\n%s", tool, masked(traceback.format_exc()))
        return _failure(tool, f"internal error ({type(error).__name__}), logged on stderr")
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    # A file name that is not UTF-8 cannot go on the wire as it is.
    text = text.encode(errors="replace").decode()
    data = None if isinstance(result, str) else json.loads(text)
    return CallToolResult(content=[TextContent(text=text)], structured_content=data)


def _failure(tool: str, reason: str) -> CallToolResult:
    text = f"{tool} failed: {tidy(reason, 500).rstrip('.')}. Carry on with the task without it."
    return CallToolResult(content=[TextContent(text=text)], is_error=True)
