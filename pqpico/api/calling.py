"""One operation, on your own inputs."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pqpico import catalog, limits
from pqpico.api import arguments, settings
from pqpico.api.arguments import Paths
from pqpico.api.failures import our_errors
from pqpico.api.inputs import Input, read_inputs
from pqpico.api.listing import available
from pqpico.api.settings import BuildOptions, CacheState, build_settings
from pqpico.build import apart, builder
from pqpico.build.linking import DoesNotFitError
from pqpico.calls import calling, heaps
from pqpico.campaign.simulation import known_misfits
from pqpico.faults import CallError, MisfitError
from pqpico.images import substitutes
from pqpico.images.image import Image
from pqpico.inspection import shares
from pqpico.protocol.messages import Request
from pqpico.runs.record import Campaign
from pqpico.simulator.target import Simulator
from pqpico.target import Call

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CallResult:
    """A simulated call. The figures are None if the inputs were refused before the timed part began."""

    scheme: str
    impl: str
    operation: str
    status: int
    """The operation's own return value: 0 for success, and any other for a rejection."""
    outputs: dict[str, bytes] = field(repr=False)
    """Empty after a rejection."""
    cycles: int | None
    stack_bytes: int | None
    heap_bytes: int | None
    xip_accesses: int | None
    xip_misses: int | None
    instructions: int | None
    multiplies: int | None
    projection: bool
    """True if the figures are for another chip than the RP2040."""
    cache: CacheState
    image: str


@our_errors()
def call(
    selector: str,
    operation: str,
    inputs: Mapping[str, Input] | Iterable[tuple[str, Input]] = (),
    *,
    seed: int = 0,
    cache: str = "warm",
    timeout: float | str | None = None,
    multiplier: int = 1,
    flash_wait_states: int | None = None,
    scheme_dir: Paths = None,
    **inputs_and_build: object,
) -> CallResult:
    """Runs one operation in the simulator. No oracle checks its outputs.

    Give each input as a keyword, such as `pk=...`, or in `inputs` if its name is also that of an option.
    Raises MisfitError if the operation is too big for the chip.
    """
    build = {name: value for name, value in inputs_and_build.items() if name in BuildOptions.__optional_keys__}
    given = [
        *(inputs.items() if isinstance(inputs, Mapping) else inputs),
        *((name, value) for name, value in inputs_and_build.items() if name not in build),
    ]
    built_with = build_settings(build)
    implementation = catalog.select_one(available(scheme_dir), arguments.text("The selector", selector))
    scheme, name = implementation.scheme, arguments.text("The operation", operation).lower()
    too_big = name in scheme.too_big
    chosen = scheme.host_operations[name] if too_big else scheme.operation(operation)
    values = read_inputs(scheme, chosen, given, settings.checked_seed(seed))
    built_with = built_with.for_message(limits.MESSAGE_BYTES.check("The length of msg", len(values.get("msg", b""))))
    model = settings.timing_model(multiplier, flash_wait_states)
    warm, timeout_s = settings.cache_state(cache) == "warm", settings.timeout_seconds(timeout)

    (image,) = builder.build_each([implementation], built_with)
    if not too_big and apart.spare_bytes(implementation, image, chosen.name, built_with) > apart.MOST_SPARE_BYTES:
        (image,) = builder.build_each(apart.alone(implementation, [chosen.name]), built_with) or [image]
    if isinstance(image, DoesNotFitError) and built_with.stack_bytes:
        raise image
    if too_big or isinstance(image, DoesNotFitError):
        (misfit,) = known_misfits(implementation, built_with, image, Campaign(operations=(chosen.name,)))
        raise MisfitError(misfit)
    with Simulator(model) as simulator:

        def attempt(image: Image) -> tuple[Image, Request, Call]:
            request = calling.request_of(chosen, values, image.record, warm, timeout_s)
            simulator.load(image)
            return image, request, calling.make_call(simulator, request, "on the inputs given", confirm=True).call

        try:
            image, request, made = attempt(image)
        except CallError as error:
            if not heaps.might_mend(implementation, image, error.status):
                raise
            piece = heaps.divided(implementation, chosen.name, built_with, attempt)
            image, request, made = attempt(*builder.build([piece], built_with))
        if image.record.substitutes:
            share = shares.of_repeated_call(simulator, request)
            log.warning(substitutes.sentence(str(implementation), image.record.substitutes, {name: share.substitutes}))
    if (unused := len(values.get("coins", b"")) - made.coins_used) and not chosen.generator:
        log.warning("The last %d bytes of the coins were not used.", unused)
    return CallResult(
        scheme=scheme.name,
        impl=implementation.name,
        operation=chosen.name,
        status=made.status,
        outputs=made.outputs,
        cycles=made.cycles,
        stack_bytes=made.stack_bytes,
        heap_bytes=made.heap_bytes,
        xip_accesses=made.xip_accesses,
        xip_misses=made.xip_misses,
        instructions=made.witness.instructions if made.witness else None,
        multiplies=made.witness.multiplies if made.witness else None,
        projection=model.is_projection,
        cache="warm" if request.warm else "cold",
        image=image.record.name,
    )
