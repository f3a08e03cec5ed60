"""Where the project's data folders are: inside an installed wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "data").is_dir()

CHECKOUT = None if _INSTALLED else _PACKAGE.parent
ANALYSIS = _PACKAGE / "analysis" if _INSTALLED else _PACKAGE.parent / "analysis"
FIRMWARE = _PACKAGE / "data/firmware" if _INSTALLED else _PACKAGE.parent / "firmware"
RENODE = _PACKAGE / "data/renode" if _INSTALLED else _PACKAGE.parent / "renode"
SUITES = _PACKAGE / "data/suites" if _INSTALLED else _PACKAGE.parent / "robot/suites"
