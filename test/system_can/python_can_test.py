import fcntl
import itertools
import logging
import re
import signal
import struct

import can

import harness
from bare_bus import PORT, join, say_and_wait
from harness import Peer, Reins
from mini import BRAKE, DRIVE, STEER, keep_doing, motor_commands, relaxed

logging.getLogger("can").setLevel(logging.ERROR)  # It warns of each frame that spans two reads.

TIOCGPTN, TIOCSPTLCK = 0x80045430, 0x40045431


def on_both_buses(**keys):
    return {f"can.{bus}.{key}": value for bus in ("ovcs", "misc") for key, value in keys.items()}


class Vms(harness.Case):
    def start(self, *options, **settings):
        served = on_both_buses(link="memory", server_port=PORT)
        return Reins(self, "ovcs_mini_vms", relaxed(2) | served | settings, *options)

    def connect(self, bus):
        return self.enterContext(can.Bus(interface="socketcand", host="127.0.0.1", port=PORT, channel=bus))

    def listen(self, bus, id_digits):
        frames = []

        def keep(message):
            frames.append(f"{message.arbitration_id:0{id_digits}X}#{message.data.hex().upper()}")
        self.addCleanup(can.Notifier(bus, [keep], timeout=0.05).stop)
        return frames

    def drive(self, ovcs):
        """Returns the frames of the bus misc, and a function that ends the commands."""
        body, motor = self.listen(self.connect("ovcs"), 3), self.listen(self.connect("misc"), 8)
        sequence = itertools.cycle(range(256))

        def command():
            data = struct.pack("<hhB", 100, 500, next(sequence))
            ovcs.send(can.Message(arbitration_id=0x2B1, is_extended_id=False, data=data))
        go_quiet = keep_doing(self, command, 0.05)
        Reins(self, "ovcs_mini_bench", on_both_buses(link="socketcand") | {"runtime.hang_limit_s": 2})
        self.eventually(lambda: DRIVE in motor and STEER in body, "the golden frames")
        self.eventually(lambda: any(re.match("60B#..03", frame) for frame in body), "0.77 m/s or more")
        return motor, go_quiet

    def expect_braking(self, motor):
        self.eventually(lambda: motor_commands(motor)[-1] == BRAKE, "the brakes")

    def test_is_driven_over_socketcand_and_brakes_when_that_ends(self):
        self.start()
        motor, go_quiet = self.drive(self.connect("ovcs"))
        go_quiet()
        self.expect_braking(motor)

    def test_is_driven_over_slcan_and_brakes_on_a_fatal_signal(self):
        ovcs = self.enterContext(can.Bus(interface="slcan", channel="/dev/ptmx", sleep_after_open=0))
        fcntl.ioctl(ovcs.fileno(), TIOCSPTLCK, bytes(4))
        device = "/dev/pts/%d" % struct.unpack("I", fcntl.ioctl(ovcs.fileno(), TIOCGPTN, bytes(4)))
        self.enterContext(open(device, "wb"))  # Keeps the line up when Reins has gone.
        vms = self.start(**{"can.ovcs.link": "slcan", "can.ovcs.device": device})
        self.assertIsNotNone(ovcs.recv(harness.PATIENCE_S))
        # python-can reads a byte at a time, which on a busy machine cannot keep up with the bus.
        keep_doing(self, ovcs.serialPortOrig.read_all, 0.01)
        motor, _ = self.drive(ovcs)
        vms.process.send_signal(signal.SIGSEGV)
        self.assertEqual(vms.wait(), -signal.SIGSEGV)
        self.expect_braking(motor)

    def test_reports_a_second_writer(self):
        vms = self.start()
        say_and_wait(join(self, "misc"), "< send 00000301 4 0 0 10 E5 >")
        vms.says("a second writer sends 00000301")

    def test_listening_only_transmits_nothing_even_when_it_dies(self):
        adapter = Peer.plug_in(self, self.folder / "tty")
        log = self.folder / "misc.log"
        vms = self.start("--listen-only", **{"can.ovcs.link": "slcan", "can.ovcs.device": self.folder / "tty",
                                             "can.misc.log_file": log})
        ovcs, misc = join(self, "ovcs"), join(self, "misc")
        say_and_wait(ovcs, "< send 100 0 >")
        adapter.say("t1010\r")
        self.assertRegex(ovcs.until(" >\n"), r"^< frame 101 ")
        self.assertEqual(vms.ctl("stop").returncode, 0)
        vms.says("operator stop")
        self.eventually(lambda: len(harness.frames_in(log)) > 25, "half a second of motor commands")
        self.assertIn("would send 705#", vms.output())
        self.assertRegex(vms.output(), "bus misc: would send 00000[01]01#00000000")
        vms.process.send_signal(signal.SIGSEGV)
        vms.wait()
        self.assertEqual(ovcs.until_closed() + misc.until_closed(), "")
        (self.folder / "tty").write_text("end")
        self.assertEqual(adapter.until("end"), "\rC\rS6\rO\rend")


if __name__ == "__main__":
    harness.main()
