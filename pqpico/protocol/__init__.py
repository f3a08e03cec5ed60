"""The host's end of docs/protocol.md."""
