"""What identifies a row of results."""

from typing import NamedTuple


class RowKey(NamedTuple):
    """Calls with the same key are pooled into one row of figures. Calls with different keys never are."""

    scheme: str
    impl: str
    image: str
    operation: str
    msg_bytes: int | None = None
    cache: str = ""

    @property
    def whole_operation(self) -> "RowKey":
        """The key without its message size and cache state, which is the key of an operation that does not fit."""
        return RowKey(self.scheme, self.impl, self.image, self.operation)

    @property
    def whole_image(self) -> "RowKey":
        """The key that all the rows of this image share."""
        return RowKey(self.scheme, self.impl, self.image, "")

    @property
    def in_any_image(self) -> "RowKey":
        """The operation and its implementation alone, by which it is found in a run of other binaries."""
        return RowKey(self.scheme, self.impl, "", self.operation)
