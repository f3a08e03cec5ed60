"""A profile as one HTML file that works offline."""

import json

from pqpico.analysis.presenting import flame, profile_tables, templates
from pqpico.runs.profile import Profile


def render(profile: Profile, old: Profile | None = None) -> str:
    return templates.render(
        "profile_page.html",
        profile=profile,
        differences=list(profile_tables.differences(old, profile)) if old else [],
        figure=json.loads(flame.flame_graph(profile).to_json()),
        colours=flame.colours(profile),
        tables=profile_tables,
    )
