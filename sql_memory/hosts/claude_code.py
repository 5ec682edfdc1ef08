"""The hook command for Claude Code: an event on standard input, and exit status 0 whatever happens."""

import json
import logging
import sys
from pathlib import Path, PureWindowsPath
from typing import Any

from ..blocks import searchable
from ..memory import SQLMemory
from .options import Options
from .process import claim_stdout, exit_within, log_to_stderr
from .tools.replies import briefing

MODULE = "sql_memory.hosts.claude_code"
START_EVENT = "SessionStart"
CAPTURE_EVENTS = ("Stop", "PreCompact", "SessionEnd")
TIME_LIMIT = 8
_BUDGET = 500
_RECENT_MESSAGES = 4


def main() -> None:
    log_to_stderr()
    exit_within(TIME_LIMIT)
    try:
        wire = claim_stdout()
        if output := _handle(Options.parse(MODULE), json.loads(sys.stdin.buffer.read())):
            wire.write(json.dumps(output).encode())
            wire.flush()
    # Bad arguments raise SystemExit(2), which would block the user.
    except (Exception, SystemExit) as error:
        logging.warning("The hook failed: %s", error)


def _handle(options: Options, event: dict[str, Any]) -> dict[str, Any] | None:
    name = event["hook_event_name"]
    # Loading the model would take longer than all the rest. The next process that searches makes the vectors.
    with options.open(embedder=None, timeout=TIME_LIMIT - 2) as memory:
        if name == START_EVENT and (text := briefing(memory.wake_up(_BUDGET))):
            return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
        if name in CAPTURE_EVENTS and memory.settings.auto_save and not options.read_only:
            _capture(memory, event, masks=not options.keep_secrets)
    return None


def _capture(memory: SQLMemory, event: dict[str, Any], masks: bool) -> None:
    """Mining stores what is new in the transcript, so one stop makes up for another that failed."""
    transcript = Path(event.get("transcript_path") or "").expanduser()
    try:
        if transcript.is_file():
            memory.mine(transcript, progress=False, mask_secrets=masks)
    finally:
        if reply := event.get("last_assistant_message"):
            _keep_reply(memory, event, reply, masks)


def _keep_reply(memory: SQLMemory, event: dict[str, Any], reply: str, masks: bool) -> None:
    """The transcript may not have the last reply yet. Mining will know it when it does."""
    session, text = f"claude-code:{event['session_id']}", searchable(reply, masks).strip()
    stored = [each["content"] for each in memory.get_messages(session, _RECENT_MESSAGES) if each["role"] == "assistant"]
    # A reply of several blocks is several lines of the transcript.
    if text and not any(text == each or text.endswith(f"\n{each}") for each in stored):
        # Windows paths split at either kind of slash.
        wing = PureWindowsPath(event.get("cwd") or "").name[:100]
        memory.add_messages(session, [{"role": "assistant", "content": text}], wing=wing)


if __name__ == "__main__":
    main()
