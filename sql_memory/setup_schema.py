"""Installs or upgrades sql-memory's tables. Safe to run twice, or from two machines at once."""

import argparse
import io
import sys
from collections.abc import Sequence

from .backends.migrations import LATEST_VERSION, migrations
from .envfile import read_variables
from .errors import ConfigError, SQLMemoryError
from .memory import SQLMemory
from .settings import EMBEDDED, configured_backends, default_backend

_DIALECTS = ("sqlserver", "sqlite")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", nargs="?", help="the name in SQL_<backend>_server or SQL_<backend>_path")
    parser.add_argument("--print", action="store_true", help="show the SQL, and connect to nothing")
    parser.add_argument("--dialect", choices=_DIALECTS, help="with --print: show this SQL, whatever is configured")
    args = parser.parse_args(argv)
    if args.dialect and not args.print:
        parser.error("--dialect goes with --print")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if args.print:
            print(_script(args.dialect or _dialect(args.backend or _obvious_backend())))
        else:
            _install(args.backend or _obvious_backend())
    except SQLMemoryError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def _obvious_backend() -> str:
    variables = read_variables()
    named, configured = default_backend(variables), configured_backends(variables)
    if not named and len(configured) > 1:
        raise ConfigError(
            f"Several backends are configured: {', '.join(configured)}. Name one, or set SQL_DEFAULT_BACKEND."
        )
    return named or (configured[0] if configured else EMBEDDED)


def _dialect(backend: str) -> str:
    """A DBA who only wants to read the SQL need not have a login yet."""
    given = {
        name for name in ("path", "server", "connection_string") if f"sql_{backend.lower()}_{name}" in read_variables()
    }
    return "sqlite" if "path" in given or (not given and backend.lower() == EMBEDDED) else "sqlserver"


def _script(dialect: str) -> str:
    separator = "GO\n" if dialect == "sqlserver" else ""
    return "\n".join(f"-- {migration.name}\n{migration.script}{separator}" for migration in migrations(dialect))


def _install(backend: str) -> None:
    with SQLMemory(backend, embedder=None) as memory:
        done = memory.ensure_schema()
        state = "is now at" if done else "was already up to date, at"
        print(*done, f"{memory.location} {state} schema version {LATEST_VERSION}.", sep="\n")


if __name__ == "__main__":
    sys.exit(main())
