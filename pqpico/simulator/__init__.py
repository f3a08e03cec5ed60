"""Drives Renode through its console and a pty, so that nothing listens on the network."""
