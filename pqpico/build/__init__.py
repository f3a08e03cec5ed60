"""From an implementation and its settings to an image: the ELF and UF2 that run everywhere."""
