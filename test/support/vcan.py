"""For tests under test/rigs/with-vcan."""

import pathlib
import subprocess

import harness


def shell(command):
    subprocess.run(command, shell=True, check=True)


class Case(harness.Case):
    def setUp(self):
        super().setUp()
        for bus in "vcan0", "vcan1":
            self.addCleanup(shell, f"ip link del {bus}; ip link add {bus} up type vcan")


def kernel_filters():
    return "".join(path.read_text() for path in pathlib.Path("/proc/net/can").glob("rcvlist_*"))


class Candump(harness.Program):
    """It is listening when this returns."""

    def __init__(self, case, *interfaces):
        before = kernel_filters()
        super().__init__(case, "candump", "-L", "-D", *interfaces)
        case.eventually(lambda: kernel_filters() != before, "candump")

    def frames(self):
        """Those after what was last waited for or skipped."""
        return harness.frames_of(self.unread())
