"""Fills in the HTML templates of this folder. Every value is escaped, since names come from users' files."""

from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from pqpico import __version__

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["kind"] = lambda block: type(block).__name__


def render(template: str, **values: object) -> str:
    """Every page has plotly inside it, so that it works offline."""
    return _ENVIRONMENT.get_template(template).render(values, plotly_js=get_plotlyjs(), version=__version__)
