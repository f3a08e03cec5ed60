"""A profile as one HTML file that works offline."""

import json
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from pqpico import __version__
from pqpico.inspection import flame, tables
from pqpico.inspection.profile import Profile


def render(profile: Profile, old: Profile | None = None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        profile=profile,
        differences=list(tables.differences(old, profile)) if old else [],
        figure=json.loads(flame.flame_graph(profile).to_json()),
        colours=flame.colours(profile),
        tables=tables,
        plotly_js=get_plotlyjs(),
        version=__version__,
    )
