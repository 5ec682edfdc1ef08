"""Readers of other programs' files, one module a format. They yield plain records and write nothing."""
