"""What post-quantum cryptography costs on a Cortex-M0+."""

from pqpico import _released

__version__ = "0.1.0"

_released.install()
