"""apt-get with state of its own, so that it needs no root and can reach any Debian release."""

import functools
import platform
from pathlib import Path

from pqpico import cache, tools
from pqpico.errors import MissingError

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

_CONFIGURATION = """\
Dir::Etc::SourceList "{state}/sources.list";
Dir::Etc::SourceParts "{state}/none";
Dir::State::Lists "{state}/lists";
Dir::Cache "{state}/cache";
Acquire::Languages "none";
Acquire::Retries "2";
APT::Update::Error-Mode "any";
#clear Acquire::IndexTargets::deb::DEP-11;
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


def get(release: str, *arguments: str, cwd: Path) -> None:
    with cache.locked(f"apt/{release}") as state:
        _update(release, state)
        tools.run("apt-get", "--config-file", state / "apt.conf", *arguments, cwd=cwd)


@functools.cache
def _update(release: str, state: Path) -> None:
    mirror = _mirror()
    for folder in ("none", "lists/partial", "cache/archives/partial"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    options = f"[signed-by={_KEYRING}] " if _KEYRING.exists() else ""
    (state / "sources.list").write_text(
        "".join(f"{kind} {options}{mirror} {release} main\n" for kind in ("deb", "deb-src"))
    )
    (state / "apt.conf").write_text(_CONFIGURATION.format(state=state))
    tools.run("apt-get", "--config-file", state / "apt.conf", "update")


def _mirror() -> str:
    """The Debian mirror that this system already uses."""
    targets = tools.run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)")
    system = platform.freedesktop_os_release()
    releases = {"bookworm", "trixie", "forky", "sid", "stable", "testing", "unstable"}
    if system.get("ID") == "debian":
        releases.add(system.get("VERSION_CODENAME", ""))
    for line in targets.splitlines():
        mirror, _, release = line.rpartition(" ")
        if release in releases and "debian" in mirror:
            return mirror
    raise MissingError("apt has no Debian mirror here")
