"""Our hooks in Claude Code's settings."""

import shlex
from pathlib import Path
from typing import Any

from ..claude_code import CAPTURE_EVENTS, MODULE, START_EVENT, TIME_LIMIT
from .config_file import ConfigFile
from .launch import Launch


def config_file(path: Path | None) -> ConfigFile:
    return ConfigFile(path or Path(".claude", "settings.json"))


def add(config: ConfigFile, launch: Launch) -> None:
    remove(config)
    variables = [f"{name}={shlex.quote(value)}" for name, value in launch.environment.items() if name.isidentifier()]
    # Exit status 2 would block the user, and Python or the shell can end with it before our code runs.
    command = " ".join((*variables, shlex.join(launch.command(MODULE)), "|| true"))
    hook = {"type": "command", "command": command, "timeout": TIME_LIMIT + 2}
    for event in (START_EVENT, *(() if launch.options.read_only else CAPTURE_EVENTS)):
        config.put("hooks", event, value=[*config.get(list, "hooks", event), {"hooks": [hook]}])


def remove(config: ConfigFile) -> None:
    for event in (START_EVENT, *CAPTURE_EVENTS):
        groups = config.get(list, "hooks", event)
        for group in [group for group in groups if _our_hooks(group)]:
            group["hooks"] = [hook for hook in group["hooks"] if hook not in _our_hooks(group)]
            if not group["hooks"]:
                groups.remove(group)
            if not groups:
                config.drop("hooks", event)


def is_on(config: ConfigFile) -> bool:
    return any(map(_our_hooks, config.get(list, "hooks", START_EVENT)))


def _our_hooks(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    if not isinstance(hooks, list):
        return []
    return [hook for hook in hooks if isinstance(hook, dict) and f"-m {MODULE}" in str(hook.get("command"))]
