"""An implementation's manifest.toml. docs/schemes.md explains it."""

from pydantic import BaseModel, ConfigDict


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    description: str = ""
    reference: bool = False
    schemes: tuple[str, ...] = ()
    files: tuple[str, ...]
    includes: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    heap_bytes: int = 16 * 1024
