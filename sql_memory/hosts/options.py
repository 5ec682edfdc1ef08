"""What whoever starts one of our processes decides for it, and the model cannot change."""

import argparse
import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..errors import ConfigError
from ..memory import SQLMemory


class Options(NamedTuple):
    backend: str | None = None
    path: str | None = None
    namespace: str | None = None
    folder: str | None = None
    read_only: bool = False
    keep_secrets: bool = False

    @classmethod
    def parse(cls, module: str, arguments: Sequence[str] | None = None) -> "Options":
        parser = argparse.ArgumentParser(prog=f"python -m {module}")
        parser.add_argument("--backend", help="use the SQL_<backend>_* settings")
        parser.add_argument("--path", help="use this SQLite file")
        parser.add_argument("--namespace", help="the only namespace that the agent sees")
        parser.add_argument("--folder", help="look for .env from this folder, not from the working folder")
        parser.add_argument("--read-only", action="store_true", help="let the agent store and change nothing")
        parser.add_argument("--keep-secrets", action="store_true", help="store keys and passwords unmasked")
        return cls(**vars(parser.parse_args(arguments)))

    def arguments(self) -> list[str]:
        """The command line that `parse` reads."""
        return [
            f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}"
            for name, value in self._asdict().items()
            if value
        ]

    def open(self, **settings: Any) -> SQLMemory:
        """Moves the whole process to `folder`."""
        if self.folder:
            try:
                os.chdir(self.folder)
            except OSError as error:
                # Another folder's settings would mean another database.
                raise ConfigError(
                    f"The settings folder {self.folder} is unusable: {error.strerror}. Run `sql-memory enable` again."
                ) from error
        return SQLMemory(self.backend, path=self.path, namespace=self.namespace, **settings)

    def opener(self) -> Callable[[], SQLMemory]:
        """A function that opens the memory when first called, and tries anew for as long as that fails."""
        opened, lock = cache(self.open), threading.Lock()

        def open_once() -> SQLMemory:
            with lock:
                return opened()

        return open_once
