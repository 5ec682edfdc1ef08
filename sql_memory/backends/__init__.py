"""The databases. All SQL text lives in this package."""

from collections.abc import Callable

from ..errors import ConfigError
from ..settings import Settings
from .base import Backend


def open_backend(settings: Settings, access_token: Callable[[], str] | None = None) -> Backend:
    """The backend that the settings describe. It connects on first use."""
    if settings.path is None:
        from .sqlserver import SQLServerBackend

        return SQLServerBackend(settings, access_token)
    if access_token is not None:
        raise ConfigError(f"access_token is for Azure SQL, but the backend {settings.backend!r} is an SQLite file.")
    from .sqlite import SQLiteBackend

    return SQLiteBackend(settings)
