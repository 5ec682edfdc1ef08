"""The two forms in which a host's data is stored: JSON that comes back exactly, and words for search."""

import json
from collections.abc import Iterator

from ..blocks import strip_blocks
from ..errors import InputError
from ..values import storable


def exact_json(what: str, value: object) -> str:
    """Escapes only what SQL cannot hold."""
    try:
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{what} cannot be stored as JSON: {error}.") from None


def searchable(text: str, masks: bool = True) -> str:
    """Search results reach other conversations, so they get no secrets and nothing that was itself recalled."""
    kept = storable(strip_blocks(text))
    if not masks:
        return kept
    # Imported on first use, to keep the hooks quick.
    from ..masking import mask_secrets

    return mask_secrets(kept)


def fields_of(value: object, name: str = "") -> Iterator[str]:
    """A line for each value inside, after the name of its field."""
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from fields_of(inner, str(field))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from fields_of(inner, name)
    elif value not in (None, ""):
        yield f"{name}: {value}" if name else str(value)
