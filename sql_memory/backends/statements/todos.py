"""Todos."""

from ...kinds import INACTIVE, TODO
from ..operation import LIMIT, query
from . import items
from .index import OURS

ADD = items.append(TODO)

_URGENT_FIRST = f"ORDER BY t.[priority], t.[created_at], t.[id] {LIMIT}"
WITH_STATUS = query(f"{items.select(TODO)} WHERE t.{OURS} AND t.[status] = @status {_URGENT_FIRST}")
ALL = query(f"{items.select(TODO)} WHERE t.{OURS} AND COALESCE(t.[status], '') <> '{INACTIVE}' {_URGENT_FIRST}")
