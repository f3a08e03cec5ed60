"""What lies between the host and a chip: a way to flash it, and a port to talk to it on."""

from abc import ABC, abstractmethod

from pqpico.images.image import Image


class Rig(ABC):
    slowness = 1.0
    """At worst, how many seconds pass here for each of the chip's."""

    patience_s = 2.0
    """How long the firmware may take to acknowledge a frame."""

    return_s = 20.0
    """How long the port may take to come back after flashing or a reboot."""

    @abstractmethod
    def flash(self, image: Image) -> None:
        """Puts the image on the chip and starts it. The port is closed meanwhile."""

    @abstractmethod
    def port(self) -> str | None:
        """The device or pyserial URL, if it is there now."""

    @abstractmethod
    def close(self) -> None: ...
