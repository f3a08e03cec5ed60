"""Reads a list of messages to sign."""

import json
from pathlib import Path

from pqpico.errors import InputError
from pqpico.files import read_text


def read_messages(path: Path) -> tuple[str, ...]:
    """A JSON list of strings, or one message a line. Each is signed as UTF-8; empty lines are not messages."""
    text = read_text(path)
    messages = [line for line in text.split("\n") if line.strip()]
    if path.suffix.lower() == ".json" or "".join(text.split()).startswith('["'):
        try:
            messages = json.loads(text)
        except json.JSONDecodeError as error:
            raise InputError(f"{path} is damaged at line {error.lineno}: {error.msg}.") from error
        if not isinstance(messages, list) or not all(isinstance(message, str) for message in messages):
            raise InputError(f"{path} must be a JSON list of strings, or have one message on each line.")
    if not messages:
        raise InputError(f"{path} has no messages.")
    try:
        "".join(messages).encode()
    except UnicodeEncodeError:
        raise InputError(f"{path} has half of a surrogate pair, which UTF-8 cannot hold.") from None
    return tuple(messages)
