"""Turns what is declared secret or public into marks for the core."""

from collections.abc import Iterator, Mapping

from pqpico.catalog import Operation, Values
from pqpico.errors import InputError, suggestion
from pqpico.inspection.brief import NO_REGISTER, Mark, Reach
from pqpico.inspection.declarations import Data, Declarations, Marking, names_function
from pqpico.inspection.symbols import Symbols

_PUBLIC_INPUTS = ("pk", "ct", "sig", "ctx", "nonce", "ad")
_PUBLIC_MESSAGE_IN = ("sign", "verify")

# pqpico.h: a pq_call starts with its inputs, each a pointer and a length.
_INPUT_BYTES = 8


def secret_bytes(operation: Operation, inputs: Values, declarations: Declarations) -> dict[str, list[bool]]:
    """Whether each byte of each input is secret. An input counts as secret unless it is known to be public."""
    public = (*_PUBLIC_INPUTS, "msg") if operation.name in _PUBLIC_MESSAGE_IN else _PUBLIC_INPUTS
    masks = {name: [name not in public] * len(value) for name, value in inputs.items()}
    for marking, secret in _markings(declarations):
        for data in () if marking.function else map(Data.parse, marking.data):
            if data.name == "coins" and data.is_sliced:
                raise InputError("Coins are secret or public as a whole. Declare a part of them `after` randombytes.")
            span = data.within(length := len(inputs.get(data.name, b"")))
            if secret and length and not span:
                raise InputError(f"{data.name} has {length:,} bytes, so the part that is declared secret has none.")
            for index in span:
                masks[data.name][index] = secret
    return masks


def input_marks(operation: Operation, masks: Mapping[str, list[bool]], symbols: Symbols) -> Iterator[Mark]:
    """Inputs are marked as the adapter first sees them, and coins as they are handed out."""
    first_step = _first_step(operation, symbols)
    for number, field in enumerate(field for field in operation.inputs if field.name != "coins"):
        mask = masks[field.name]
        edges = [index for index, pair in enumerate(zip([False, *mask], [*mask, False], strict=True)) if sum(pair) == 1]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            yield Mark(
                first_step, False, True, Reach.POINTER_TO_POINTER, 0, _INPUT_BYTES * number, start, length=end - start
            )
    if any(masks.get("coins", ())):
        for address in symbols.code_named("pq_randombytes"):
            yield Mark(address, True, True, Reach.POINTER, 0, length_register=1)


def declared_marks(
    declarations: Declarations, symbols: Symbols, roots: list[int], inputs: frozenset[str] = frozenset()
) -> list[tuple[Marking, Mark]]:
    """The marks for declared variables and registers. Names in `inputs` are skipped, since `input_marks` marks them.

    If a declaration names no function, its variable is marked at the start of each function in `roots`.
    """
    marks = []
    for marking, secret in _markings(declarations):
        addresses = symbols.code_named(marking.function) if marking.function else roots
        if secret and marking.function:
            _check_function(marking, addresses, symbols)
        for data in map(Data.parse, marking.data):
            if marking.function or data.name not in inputs:
                places = (mark for at in addresses for mark in _marks(at, bool(marking.after), secret, data, symbols))
                marks += [(marking, mark) for mark in places]
    return marks


def _check_function(marking: Marking, addresses: list[int], symbols: Symbols) -> None:
    """GCC may drop or split the arguments of a clone, such as f.constprop.0, so one must be asked for by its name."""
    pattern, labels = str(marking.function), symbols.elf.code_labels
    clones = [name for name in labels if "." in name and name != pattern and names_function([pattern], name)]
    if clones and any(Data.parse(text).register is not None for text in marking.data):
        raise InputError(
            f"The compiler cloned {pattern} as {clones[0]}, whose arguments may be in other registers. "
            "Name the clone and its own registers, or give the function __attribute__((noipa))."
        )
    if not addresses:
        hint = suggestion(pattern, labels, list_all=False) or "It may be inlined."
        raise InputError(f"A secret is marked in {pattern}, and the program has no such function. {hint}")


def _markings(declarations: Declarations) -> list[tuple[Marking, bool]]:
    """Each marking, and whether it is secret. Public ones come last, so that they can override part of a secret."""
    return [*((item, True) for item in declarations.secret), *((item, False) for item in declarations.public)]


def _marks(address: int, on_return: bool, secret: bool, data: Data, symbols: Symbols) -> Iterator[Mark]:
    if data.register is not None and not data.is_sliced:
        yield Mark(address, on_return, secret, Reach.ITSELF, data.register)
        return
    spans = _variables(data, symbols) if data.register is None else [((data.register, 0), data.start, data.end or 0)]
    for base, start, end in spans:
        length = (NO_REGISTER, end - start) if data.end_register is None else (data.end_register, -start)
        yield Mark(address, on_return, secret, Reach.POINTER, *base, start, *length)


def _variables(data: Data, symbols: Symbols) -> Iterator[tuple[tuple[int, int], int, int]]:
    """Several files may each have a static variable of one name."""
    variables = [entry for entry in symbols.elf.entries if entry.kind == "object" or entry.size == 0]
    if not (named := [entry for entry in variables if entry.name == data.name]):
        hint = suggestion(data.name, (entry.name for entry in variables), list_all=False)
        raise InputError(f"{data.name!r} is not a register, an input or a variable of the program. {hint}".strip())
    for variable in named:
        span = data.within(variable.size) if variable.size else range(data.start, data.end or 0)
        if not span and data.end_register is None:
            raise InputError(f"That part of {data.name} has no bytes. Give its bounds, as in {data.name}[0:32].")
        yield (NO_REGISTER, variable.address), span.start, span.stop


def _first_step(operation: Operation, symbols: Symbols) -> int:
    """pqpico.h: in pq_operations, `prepare` comes just before `run`, and may be NULL."""
    run = symbols.elf.symbols[f"pq_run_{operation.name}"]
    table = symbols.elf.words_of("pq_operations")
    return (table[table.index(run) - 1] or run) & ~1
