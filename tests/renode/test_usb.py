"""The USB controller, a packet at a time, and what the host says of a device that fails."""

import pytest

from tests.renode.chip import CLEAR

pytestmark = pytest.mark.xdist_group("peripherals")

IRQ = 5
IDLE, RESET, FRAMES = range(3)
SETUP, IN, OUT = range(3)
MEMORY, BUFFER = 0x50100000, 0x180


@pytest.fixture
def usb(chip):
    """The controller as drivers set it up, after a bus reset."""
    chip.write("PLL_USB FBDIV_INT", 100)
    chip.set("PLL_USB PRIM", POSTDIV1=5, POSTDIV2=5)
    chip.write("PLL_USB PWR", 0)
    chip.set("CLOCKS CLK_USB_CTRL", ENABLE=1)
    for offset in (*range(0, 0x10, 4), *range(0x80, 0x90, 4)):
        chip.ask("write", MEMORY + offset, 0)
    chip.set("USBCTRL USB_MUXING", TO_PHY=1)
    chip.set("USBCTRL USB_PWR", VBUS_DETECT=1, VBUS_DETECT_OVERRIDE_EN=1)
    chip.set("USBCTRL MAIN_CTRL", CONTROLLER_EN=1)
    chip.set("USBCTRL SIE_CTRL", PULLUP_EN=1, EP0_INT_1BUF=1)
    chip.ask("usb-line", FRAMES)
    yield chip
    chip.ask("usb-line", IDLE)


def token(usb, kind, endpoint, data=b"", pid=0, address=0):
    return usb.ask("usb-token", kind, address, endpoint, pid, *data)


def test_a_bus_reset_is_seen_on_the_line_and_ends_in_a_connection(usb):
    def status():
        return [usb.read(f"USBCTRL SIE_STATUS.{name}") for name in ("LINE_STATE", "BUS_RESET", "CONNECTED")]

    usb.ask("usb-line", RESET)
    assert status() == [0, 1, 0]
    usb.ask("usb-line", FRAMES)
    assert usb.read("USBCTRL INTR.DEV_CONN_DIS") == 1
    usb.write("USBCTRL SIE_STATUS", 0xFFFFFFFF, CLEAR)
    assert (status(), usb.read("USBCTRL INTR.DEV_CONN_DIS")) == ([1, 0, 1], 0)


def test_each_millisecond_starts_a_frame(usb):
    first = usb.read("USBCTRL SOF_RD")
    usb.set("USBCTRL INTE", DEV_SOF=1)
    usb.wait(us=3000)
    assert usb.is_pending(IRQ)
    assert (usb.read("USBCTRL SOF_RD") - first) % 2048 == 3
    assert not usb.is_pending(IRQ)


def test_a_setup_packet_needs_the_address_and_the_clock_and_ends_a_stall(usb):
    usb.write("USBCTRL ADDR_ENDP", 9)
    usb.set("USB_DPRAM EP0_IN_BUFFER_CONTROL", STALL=1)
    usb.set("USBCTRL EP_STALL_ARM", EP0_IN=1)
    assert [token(usb, IN, 0, address=address) for address in (0, 9)] == ["NotReady", "Stall"]
    token(usb, SETUP, 0, b"abcdefgh", address=9)
    assert usb.read("USB_DPRAM SETUP_PACKET_HIGH").to_bytes(4, "little") == b"efgh"
    assert (usb.read("USBCTRL INTR.SETUP_REQ"), token(usb, IN, 0, address=9)) == (1, "NotReady")
    usb.write("CLOCKS CLK_USB_DIV", 0x200)
    assert token(usb, SETUP, 0, b"abcdefgh", address=9) == "NotReady"


def test_an_out_packet_needs_a_free_buffer_and_the_right_pid(usb):
    usb.set("USB_DPRAM EP1_OUT_CONTROL", ENABLE=1, INTERRUPT_PER_BUFF=1, INTERRUPT_ON_NAK=1, BUFFER_ADDRESS=BUFFER)
    assert (token(usb, OUT, 1, b"soon"), usb.read("USBCTRL EP_STATUS_STALL_NAK.EP1_OUT")) == ("NotReady", 1)
    usb.set("USB_DPRAM EP1_OUT_BUFFER_CONTROL", AVAILABLE_0=1, LENGTH_0=64, PID_0=1)
    token(usb, OUT, 1, b"copy", pid=0)
    assert (usb.read("USBCTRL SIE_STATUS.DATA_SEQ_ERROR"), usb.read("USBCTRL BUFF_STATUS")) == (1, 0)
    token(usb, OUT, 1, b"data", pid=1)
    assert usb.ask("read", MEMORY + BUFFER).to_bytes(4, "little") == b"data"
    assert [usb.read(f"USB_DPRAM EP1_OUT_BUFFER_CONTROL.{name}_0") for name in ("FULL", "AVAILABLE", "LENGTH")] == [
        1,
        0,
        4,
    ]
    assert usb.read("USBCTRL BUFF_STATUS.EP1_OUT") == 1


@pytest.mark.parametrize(
    ("interrupt", "after_first", "handled"), [("INTERRUPT_PER_BUFF", 1, [0, 1]), ("INTERRUPT_PER_DOUBLE_BUFF", 0, [1])]
)
def test_two_buffers_are_sent_in_turn_and_handed_back_in_turn(usb, interrupt, after_first, handled):
    usb.set("USB_DPRAM EP1_IN_CONTROL", ENABLE=1, DOUBLE_BUFFERED=1, BUFFER_ADDRESS=BUFFER, **{interrupt: 1})
    usb.ask("write", MEMORY + BUFFER, ord("a"))
    usb.ask("write", MEMORY + BUFFER + 64, ord("b"))
    filled = {f"{name}_{buffer}": 1 for name in ("AVAILABLE", "FULL", "LENGTH") for buffer in (0, 1)}
    usb.set("USB_DPRAM EP1_IN_BUFFER_CONTROL", RESET=1, PID_1=1, LAST_1=1, **filled)
    usb.set("USBCTRL EP_ABORT", EP1_IN=1)
    assert token(usb, IN, 1) == "NotReady"
    usb.write("USBCTRL EP_ABORT", 0)
    assert (token(usb, IN, 1), usb.read("USBCTRL BUFF_STATUS.EP1_IN")) == ("DATA0 a", after_first)
    assert usb.read("USBCTRL INTR.TRANS_COMPLETE") == 0
    assert [token(usb, IN, 1), token(usb, IN, 1), usb.read("USBCTRL INTR.TRANS_COMPLETE")] == ["DATA1 b", "NotReady", 1]
    for buffer in handled:
        assert (usb.read("USBCTRL BUFF_STATUS.EP1_IN"), usb.read("USBCTRL BUFF_CPU_SHOULD_HANDLE.EP1_IN")) == (
            1,
            buffer,
        )
        usb.set("USBCTRL BUFF_STATUS", EP1_IN=1)
    assert usb.read("USBCTRL BUFF_STATUS") == 0


@pytest.mark.parametrize(
    ("ending", "warning", "milliseconds"),
    [
        ("wfi", "did not answer GET_DESCRIPTOR within 5 s", 100 + 10 + 10 + 1 + 5000),
        ("bkpt", "is lost, as on a board", 0),
    ],
)
def test_the_host_says_why_a_device_was_not_set_up(assemble, execute, ending, warning, milliseconds):
    result = execute(
        assemble(f"""
    function _start
        ldr r0, =0x4000c000  /* RESETS */
        movs r1, #0
        str r1, [r0]
        ldr r0, =0x50110000
        movs r1, #1
        str r1, [r0, #0x74]  /* TO_PHY */
        lsls r1, #16
        str r1, [r0, #0x4c]  /* PULLUP_EN */
        {ending}
    """)
    )
    assert (len(result.warnings), result.time_us // 1000) == (1, milliseconds)
    assert warning in result.warnings[0]
