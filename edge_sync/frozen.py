"""The base of the analysis's data classes."""

from typing import Any, Self, dataclass_transform

import msgspec


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Frozen(msgspec.Struct, frozen=True):
    """Like a frozen dataclass, but defining one takes next to none of a run's start-up."""

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)
