"""Works out how a host, from any folder and with any environment, opens the database that is meant here."""

import logging
import os
import sys
from pathlib import Path
from typing import NamedTuple

from ... import values
from ...envfile import nearest_file
from ...errors import InputError
from ...settings import IN_MEMORY, SECRETS, SETTING_NAMES, Settings, load_settings
from ..options import Options

log = logging.getLogger("sql_memory.hosts")


class Launch(NamedTuple):
    options: Options
    environment: dict[str, str]

    def command(self, module: str) -> list[str]:
        return [sys.executable, "-m", module, *self.options.arguments()]


def plan_launch(
    config: Path, backend: str | None, path: str | os.PathLike[str] | None, namespace: str | None, read_only: bool
) -> Launch:
    """Raises ConfigError now if the settings would fail the host later."""
    settings = load_settings(backend, {"path": path})
    if settings.path == IN_MEMORY:
        raise InputError("A host needs a file or a server: ':memory:' would be empty at every start.")
    options = Options(
        backend=backend,
        path=None if path is None else settings.path,
        namespace=None if namespace is None else values.exact_name("namespace", namespace),
        folder=str(_settings_folder(config)),
        read_only=bool(read_only),
    )
    return Launch(options, _python_variables() | _shell_settings(settings))


def _settings_folder(config: Path) -> Path:
    """Fixed, so that the `.env` of whichever project the host has open cannot send conversations elsewhere."""
    if env_file := nearest_file():
        return env_file.parent
    return Path.cwd() if config.is_relative_to(Path.cwd()) else Path.home()


def _python_variables() -> dict[str, str]:
    # Without this, a json.py in the host's working folder would be run in place of Python's own.
    variables = {"PYTHONSAFEPATH": "1"}
    root = Path(__file__).absolute().parents[3]
    if root.name not in ("site-packages", "dist-packages"):
        variables["PYTHONPATH"] = str(root)
    return variables


def _shell_settings(settings: Settings) -> dict[str, str]:
    """The backend's settings that are in this process's environment, which the host may not share."""
    known = {settings.variable(name).lower(): name for name in SETTING_NAMES} | {"sql_default_backend": "backend"}
    copied = {}
    for variable, value in os.environ.items():
        name = known.get(variable.lower())
        if not name or not value:
            continue
        if name in SECRETS:
            log.warning(
                "%s is not written to the host's file. Put it in .env, or in the host's own environment.", variable
            )
        else:
            copied[variable] = (getattr(settings, name) or value) if name.endswith("path") else value
    return copied
