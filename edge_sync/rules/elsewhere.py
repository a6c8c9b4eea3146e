"""The rules that `check` does not run, as they need a browser or an agent's edits."""

from __future__ import annotations

from edge_sync.report.results import RuleInfo

REJECTED = RuleInfo("registration-rejected", "error", "The browser refused a tool.")
NOT_IN_PAGE = RuleInfo("not-in-page", "error", "A tool in the source is not on the page.")
NOT_IN_SOURCE = RuleInfo("not-in-source", "warning", "A tool on the page is not in the source.")
DIFFERS = RuleInfo("differs-from-source", "error", "A tool on the page is not as in the source.")
LOST_CONFIRMATION = RuleInfo("lost-confirmation", "warning", "The page drops a tool's safety hint.")
THROWS = RuleInfo("tool-throws", "error", "A call threw.")
RETURNS_ERROR = RuleInfo("tool-returns-error", "error", "A call returned `isError: true`.")
HANGS = RuleInfo("tool-hangs", "error", "A call did not answer in time.")
BREAKS_SCHEMA = RuleInfo("breaks-output-schema", "error", "A result does not fit `outputSchema`.")
LEAKS_SECRET = RuleInfo("secret-in-result", "warning", "A result holds a credential.")
TOO_LARGE = RuleInfo("large-result", "warning", "A result is over 16 KB.")
TOO_MANY = RuleInfo("too-many-tools", "warning", "A page offers over 40 tools at once.")
PAGE_ERROR = RuleInfo("page-error", "warning", "The page threw, or a script did not load.")
OF_VERIFY = (
    REJECTED,
    NOT_IN_PAGE,
    NOT_IN_SOURCE,
    DIFFERS,
    LOST_CONFIRMATION,
    THROWS,
    RETURNS_ERROR,
    HANGS,
    BREAKS_SCHEMA,
    LEAKS_SECRET,
    TOO_LARGE,
    TOO_MANY,
    PAGE_ERROR,
)

UNLINKED = RuleInfo("unlinked-tool", "review", "An agent's tool cannot be linked to app code.")
