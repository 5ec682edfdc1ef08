"""The type of every parameter and column, which follows from its name."""

from typing import Literal

Type = Literal["guid", "time", "int", "bigint", "vector", "text"]

_NAMES: dict[Type, str] = {
    "guid": "id ids item_id claim source_id derived_id",
    "time": "at day as_of before since until period_start period_end valid_from valid_to lease_until",
    "int": "importance priority position visible limit count max_retries max_lost_leases milliseconds retry_delay"
    " first_char end_char words ordinal index_version vector_set dimensions complete cues entries most spare epoch",
    "bigint": "revision seen_revision rolled_revision source_length embedded_through passage numbers seeds"
    " chosen tied after_revision through_revision item_revision",
    "vector": "vector probe sketch",
}
_TYPES = {name: kind for kind, listed in _NAMES.items() for name in listed.split()}


def type_of(name: str) -> Type:
    return _TYPES.get(name, "time" if name.endswith("_at") else "text")
