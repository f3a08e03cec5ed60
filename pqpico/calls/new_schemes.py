"""What judges a scheme that has no oracle: its known answers, and a host build of its reference."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pqpico.calls.plan import Planner
from pqpico.calls.round_trip import judge_for
from pqpico.catalog import Implementation, Scheme
from pqpico.catalog.paths import Resolver
from pqpico.errors import InputError
from pqpico.oracles import responses
from pqpico.oracles.base import Oracle
from pqpico.oracles.reference import HostError, HostReference
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign
from pqpico.target import Target

log = logging.getLogger(__name__)

KINDS = ("kem", "signature")


class Evidence(NamedTuple):
    known: list[responses.Response]
    host: HostReference | None
    warning: str | None = None
    """Why there is no host build, where one was to be expected."""

    def without_host(self, scheme: Scheme, error: HostError) -> "Evidence":
        return Evidence(self.known, None, f"{scheme.name} could not be checked on the host: {error}.")

    def refusal_of_pieces(self) -> InputError:
        return InputError(f"{self.warning} It is too big for one image, so the chip cannot make its inputs either.")


def evidence_for(scheme: Scheme, implementations: Sequence[Implementation]) -> Evidence:
    """`implementations` are the scheme's in this run, which all get the same inputs. With an oracle, none is needed."""
    if scheme.oracle:
        return Evidence([], None)
    related = [*implementations, *(item.reference for item in implementations if item.reference)]
    files = (Resolver(item.folder).paths(item.manifest.known_answers) for item in related)
    evidence = Evidence(responses.read(next(filter(None, files), []), scheme), None)
    reference = next((item.reference for item in implementations if item.reference), None)
    if reference is None or scheme.kind not in KINDS or not all(item.manifest.host_build for item in implementations):
        return evidence
    try:
        return evidence._replace(host=HostReference(scheme, reference, evidence.known))
    except HostError as error:
        return evidence.without_host(scheme, error)


def planned(
    implementation: Implementation,
    chip: Target,
    campaign: Campaign,
    seed: int,
    pick: Callable[[Planner], Iterable[Case]],
) -> tuple[Oracle, list[Case]]:
    """Some of the cases that `sim` would make, and their judge. `chip` has the implementation loaded."""
    scheme = implementation.scheme
    evidence = evidence_for(scheme, [implementation])
    if evidence.host:
        try:
            return evidence.host, list(pick(Planner(scheme, campaign, seed, evidence.host)))
        except HostError as error:
            evidence = evidence.without_host(scheme, error)
    if evidence.warning:
        if chip.image.record.operations:
            raise evidence.refusal_of_pieces()
        log.warning("%s", evidence.warning)
    judge = judge_for(scheme, lambda: chip, campaign.timeout_s)
    return judge, list(pick(Planner(scheme, campaign, seed, judge)))
