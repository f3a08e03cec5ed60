"""The Robot Framework library behind robot/suites. Import it as `pqpico.keywords.Keywords`."""

from pqpico.keywords.library import Keywords

__all__ = ["Keywords"]
