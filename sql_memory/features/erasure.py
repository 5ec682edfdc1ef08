"""Erasing in bulk, and leaving no trace in the file."""

from .items import Items


class Erasure(Items):
    pass
