"""Read-only SQL, written by the user."""

from .items import Items


class Querying(Items):
    pass
