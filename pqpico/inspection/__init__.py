"""What happens inside a call: where its cycles go, and what in it depends on a secret."""
