"""A signed key exchange and a first protected message, between the chip and the host. See docs/handshake.md."""
