"""Firmware images as data: their settings, their record, and their ELF and UF2 files. Nothing here needs a compiler."""
