"""Reads a list of messages to sign."""

import json
import logging
from pathlib import Path

from pqpico import limits
from pqpico.errors import InputError
from pqpico.files import parse_json, read_input, read_text

log = logging.getLogger(__name__)


def read_messages(path: Path) -> tuple[str, ...]:
    """A JSON list of strings, or one message a line. Each is signed as UTF-8; empty lines are not messages."""
    text = read_text(path)
    messages = [line for line in text.split("\n") if line.strip()]
    if path.suffix.lower() == ".json" or "".join(text.split()).startswith('["'):
        messages = parse_json(text, path)
        if not isinstance(messages, list) or not all(isinstance(message, str) for message in messages):
            raise InputError(f"{path} must be a JSON list of strings, or have one message on each line.")
    if not messages:
        raise InputError(f"{path} has no messages.")
    limits.RUNS.check(f"The number of messages in {path}", len(messages))
    limits.MESSAGE_LIST_BYTES.check(f"The size of the messages in {path}", len(json.dumps(messages)))
    # The encoding of a few words can only be guessed, and other letters would be another message.
    data = read_input(path)
    if line := next((line for line in text.split("\n") if not line.isascii() and line.encode() not in data), None):
        log.warning("Warning: %s was not read as UTF-8. Check that this line is right: %s", path, line[:80])
    return tuple(messages)
