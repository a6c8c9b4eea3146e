"""Every rule. `ignore`, `--only` and the check of the docs take their ids from here."""

from __future__ import annotations

from importlib import import_module

from edge_sync.rules.elsewhere import OF_VERIFY, UNLINKED
from edge_sync.rules.rule import Rule
from edge_sync.tools.shapes.unread import UNREAD

_MODULES = (
    "errors.invalid_descriptor",
    "errors.invalid_schema",
    "errors.invalid_form",
    "errors.invalid_origin",
    "errors.registered_again",
    "errors.stale_state",
    "errors.registrar_mismatch",
    "errors.missing_module",
    "errors.missing_symbol",
    "errors.missing_action",
    "errors.missing_route",
    "errors.signature_mismatch",
    "errors.schema_mismatch",
    "errors.result_mismatch",
    "reviews.enum_behind",
    "reviews.lost_string",
    "reviews.contract_changed",
    "reviews.code_changed",
    "reviews.usage_changed",
    "reviews.resource_changed",
    "reviews.new_operation",
    "warnings.narrow_enum",
    "warnings.unstated_bound",
    "warnings.unread_input",
    "warnings.unadvertised_input",
    "warnings.dropped_api",
    "warnings.ignored_hint",
    "warnings.old_runtime",
    "warnings.missing_consequential_hint",
    "warnings.read_only_writes",
    "warnings.long_description",
    "warnings.unclear_control",
    "warnings.stale_description",
    "warnings.stale_withhold",
    "warnings.exposure.ignored_by_browser",
    "warnings.exposure.unattended_form",
    "warnings.exposure.hidden_text",
    "warnings.exposure.stale_tool_list",
)

RULES: dict[str, Rule] = {
    module.RULE.id: module.RULE
    for module in (import_module(f"edge_sync.rules.{name}") for name in _MODULES)
}
RULE_IDS = (*RULES, UNREAD, *(rule.id for rule in (*OF_VERIFY, UNLINKED)))
