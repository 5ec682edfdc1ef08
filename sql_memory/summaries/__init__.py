"""Summaries of entries, made by quoting them. Nothing here touches a database."""
