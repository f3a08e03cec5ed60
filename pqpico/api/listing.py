"""What can be measured."""

import logging

from pqpico import catalog
from pqpico.api import arguments
from pqpico.api.arguments import Paths, Texts
from pqpico.api.failures import our_errors
from pqpico.catalog import Implementation
from pqpico.catalog.foreign import Unusable
from pqpico.errors import InputError

log = logging.getLogger(__name__)


@our_errors()
def list_schemes(selectors: Texts = None, *, scheme_dir: Paths = None) -> list[Implementation]:
    """The implementations that the selectors name, or all. Each has its scheme, with the operations and their sizes.

    A folder in `scheme_dir` that cannot be used is left out, with a warning in the log.
    """
    chosen = catalog.select(available(scheme_dir), arguments.texts("A selector", selectors))
    problems = [item.problem for item in chosen if isinstance(item, Unusable)]
    usable = [item for item in chosen if not isinstance(item, Unusable)]
    if problems and not usable:
        raise InputError("\n".join(problems))
    for problem in problems:
        log.warning("Left out: %s", problem)
    return usable


def available(scheme_dir: Paths) -> list[Implementation]:
    return catalog.load(arguments.paths("--scheme-dir", scheme_dir))
