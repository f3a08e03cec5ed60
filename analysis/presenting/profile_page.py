"""A profile as one HTML file that works offline."""

import json
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from pqpico import __version__
from pqpico.analysis.presenting import flame, profile_tables
from pqpico.runs.profile import Profile


def render(profile: Profile, old: Profile | None = None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("profile_page.html").render(
        profile=profile,
        differences=list(profile_tables.differences(old, profile)) if old else [],
        figure=json.loads(flame.flame_graph(profile).to_json()),
        colours=flame.colours(profile),
        tables=profile_tables,
        plotly_js=get_plotlyjs(),
        version=__version__,
    )
