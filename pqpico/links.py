"""The radio and network links that a message may have to cross."""

LINKS = {"lora": 222, "ble": 244, "mtu": 1280}
"""The payload of one frame, in bytes: LoRaWAN at its best rate, BLE with long packets, and IPv6's least MTU."""

TITLES = {"lora": "LoRa", "ble": "BLE", "mtu": "1,280-byte MTU"}


def frames(message_bytes: int, payload_bytes: int) -> int:
    """How many frames the message takes. Headers for fragmenting it are not counted."""
    return -(-message_bytes // payload_bytes)
