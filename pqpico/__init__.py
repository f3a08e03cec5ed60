"""What post-quantum cryptography costs on a Cortex-M0+."""

__version__ = "0.1.0"
