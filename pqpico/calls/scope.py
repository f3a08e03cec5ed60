"""How much a campaign does: which implementations and operations, how many runs, and how many known answers."""

from collections.abc import Sequence

from pqpico import catalog, limits, resources
from pqpico.catalog import Field, Implementation, Operation, Scheme
from pqpico.errors import InputError, suggestion
from pqpico.protocol.messages import MOST_FLASH_INPUT_BYTES, MOST_SRAM_INPUT_BYTES
from pqpico.runs.record import Campaign

_QUICK_SHARE = 5
"""`quick` makes one run for every five of the paper's."""

_QUICK_LONGEST_MS = 60_000
_FEW_RUNS = 3
_ONCE_MS = 15_000

_TIMED_BUDGET_MS = 4_000
"""The chip's time for one operation's timed calls, where the paper sets no number."""

_PUBLISHED_BUDGET_MS = {"quick": 8_000, "paper": 60_000, "full": 20_000}
"""The chip's time for one operation's published vectors. It leaves out some of Wycheproof's and of the hash-based
schemes', and in `paper` and `full` none of NIST's for the lattice schemes."""


def implementations(
    available: Sequence[Implementation], selectors: Sequence[str], campaign: Campaign
) -> list[Implementation]:
    """The implementations that the selectors name. With no selector, those that belong to the campaign."""
    chosen = catalog.select(available, selectors)
    return with_work(chosen if selectors else [item for item in chosen if _belongs(item, campaign)], campaign)


def _belongs(item: Implementation, campaign: Campaign) -> bool:
    if campaign.name == "full":
        return True
    if not item.folder.is_relative_to(resources.FIRMWARE.resolve()):
        return True  # the user named its folder
    stated = item.manifest.campaigns
    return campaign.name in item.scheme.campaigns and (
        item.manifest.reference if stated is None else campaign.name in stated
    )


def with_work(implementations: Sequence[Implementation], campaign: Campaign) -> list[Implementation]:
    """The implementations that have any of the campaign's operations. Raises InputError if it does not suit them."""
    known = [name for item in implementations for name in (*item.scheme.operations, *item.scheme.too_big)]
    for name in campaign.operations:
        if name not in known:
            raise InputError(f"No chosen scheme has an operation {name!r}. {suggestion(name, known)}")
    working = [item for item in implementations if operations(item.scheme, campaign) or too_big(item.scheme, campaign)]
    if not working:
        raise InputError(f"`{campaign.name}` leaves out all of these operations as too slow. Add --campaign full.")
    for item in working:
        for operation in operations(item.scheme, campaign):
            _check_messages(item.scheme, operation, campaign)
    return working


def check_size(implementations: Sequence[Implementation], campaign: Campaign, builds: int = 1) -> None:
    """Raises InputError if the run would be too large. A scheme's inputs are stored once for all its images."""
    limits.RUNS.check("--runs", campaign.runs)
    limits.MESSAGE_BYTES.check("--msg-bytes", campaign.msg_bytes)
    calls, stored_bytes = 0, dict[tuple[str, str, int], int]()
    for scheme in (item.scheme for item in implementations):
        for operation in operations(scheme, campaign):
            listed = campaign.messages[: campaign.runs] if operation.message else ()
            for size in [0] if listed else message_sizes(scheme, operation, campaign):
                count = len(listed) or runs(scheme, operation, campaign, size)
                calls += count * builds
                stored_bytes[scheme.name, operation.name, size] = count * _bytes_of_a_call(operation, size)
    limits.TIMED_CALLS.check("The number of timed calls, over all images, operations and messages,", calls)
    limits.PLANNED_BYTES.check("The size of the inputs and answers of all the calls", sum(stored_bytes.values()))


def _bytes_of_a_call(operation: Operation, msg_bytes: int) -> int:
    """The most bytes that one call stores. An input in flash is not counted, since all calls share one copy."""

    def length(field: Field) -> int:
        return msg_bytes if field.name == "msg" else field.max_bytes or field.min_bytes

    in_sram = (size for size in map(length, operation.inputs) if size <= MOST_SRAM_INPUT_BYTES)
    return sum(in_sram) + sum(map(length, operation.outputs))


def _check_messages(scheme: Scheme, operation: Operation, campaign: Campaign) -> None:
    where, field = f"{scheme.name} {operation.name}", operation.message
    if campaign.messages and scheme.kind != "signature":
        raise InputError(f"--messages is for signatures, and {scheme.name} is not one.")
    for number, message in enumerate(campaign.messages, 1):
        if field and not field.takes(length := len(message.encode())):
            raise InputError(f"{where} takes {field.length} bytes, and message {number} has {length:,}.")
    if field and field.min_bytes != field.max_bytes:
        for size in message_sizes(scheme, operation, campaign):
            if not field.takes(size):
                raise InputError(f"{where} takes {field.length} bytes, not --msg-bytes {size:,}.")
            if size > MOST_FLASH_INPUT_BYTES:
                raise InputError(f"Flash has room for a message of {MOST_FLASH_INPUT_BYTES:,} bytes, not {size:,}.")


def operations(scheme: Scheme, campaign: Campaign) -> list[Operation]:
    if campaign.operations:
        return [operation for name, operation in scheme.operations.items() if name in campaign.operations]
    everything = campaign.name != "quick"
    return [item for item in scheme.operations.values() if everything or item.typical_ms <= _QUICK_LONGEST_MS]


def too_big(scheme: Scheme, campaign: Campaign) -> dict[str, int]:
    return {name: size for name, size in scheme.too_big.items() if name in (campaign.operations or [name])}


def message_sizes(scheme: Scheme, operation: Operation, campaign: Campaign) -> tuple[int, ...]:
    """The lengths of message to time. Each length has its own timed runs."""
    field = operation.message
    varies = field is not None and field.min_bytes != field.max_bytes
    return scheme.msg_bytes if varies and scheme.msg_bytes and not campaign.names_msg_bytes else (campaign.msg_bytes,)


def longest_message(campaign: Campaign) -> int:
    """The longest message that an image needs room for. One that is too long for SRAM goes into flash instead."""
    lengths = (campaign.msg_bytes, *(len(message.encode()) for message in campaign.messages))
    return max((length for length in lengths if length <= MOST_SRAM_INPUT_BYTES), default=0)


def runs(scheme: Scheme, operation: Operation, campaign: Campaign, msg_bytes: int = 0) -> int:
    if campaign.runs:
        return campaign.runs
    typical_ms, is_the_papers = operation.expected_ms(msg_bytes), "paper" in scheme.campaigns
    if campaign.name == "paper" and is_the_papers:
        return operation.paper_runs
    if typical_ms >= _ONCE_MS and not is_the_papers:
        return 1
    most = operation.paper_runs if campaign.name == "full" else -(-operation.paper_runs // _QUICK_SHARE)
    if operation.is_slow:
        return 1 if campaign.name == "full" and typical_ms >= _ONCE_MS else _FEW_RUNS
    if is_the_papers and typical_ms < 2 * operation.typical_ms:
        return most
    return min(most, max(_FEW_RUNS, int(_TIMED_BUDGET_MS / typical_ms)))


def runs_once(scheme: Scheme, operation: Operation, campaign: Campaign) -> bool:
    """Whether the operation is so slow that one known answer must serve as its timed call too."""
    own_inputs = campaign.names_msg_bytes or campaign.messages
    return operation.typical_ms >= _ONCE_MS and runs(scheme, operation, campaign) == 1 and not own_inputs


def most_published(scheme: Scheme, operation: Operation, campaign: Campaign) -> int:
    """The most published vectors to run. It applies separately to valid vectors and to those that must be rejected."""
    budget_ms = _PUBLISHED_BUDGET_MS[campaign.name]
    if campaign.name == "full" and not operation.is_slow:
        budget_ms = _PUBLISHED_BUDGET_MS["paper"]
    most = max(1, int(budget_ms / operation.typical_ms / 2))
    return min(most, scheme.most_published) if scheme.most_published and campaign.name != "paper" else most
