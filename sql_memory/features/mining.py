"""Importing conversations, projects and other stores."""

from .items import Items


class Mining(Items):
    pass
