"""Exporting, restoring, copying and backing up."""

from .items import Items


class Transfer(Items):
    pass
