import contextlib
import re
import signal
import socket
import struct
import time

import harness
import vcan
from harness import REINS, Reins, frames_of
from mini import AT_REST, BRAKE, COAST, DRIVE, STEER, VELOCITY, keep_doing, motor_commands, relaxed
from vcan import Candump, shell


class Mini(vcan.Case):
    def setUp(self):
        super().setUp()
        self.commands = self.write("commands.toml", "duration_s = 900\n" + VELOCITY)
        self.candump = Candump(self, "any,705:C00007FF,60C:C00007FF,80000001:800000FF")

    def sees(self, *texts):
        """Waits for frames that come from now on."""
        self.candump.skip_output()
        for text in texts:
            self.candump.says(text)

    def drives(self):
        self.sees(DRIVE, STEER, "00000901#000010")


class Whole(Mini):
    def test_listens_then_drives_the_bench_and_brakes_on_a_fatal_signal(self):
        Reins(self, "ovcs_mini_bench", {"runtime.allow_swap": False})  # Or it would set no filters.
        listener = Reins(self, "ovcs_mini", {}, "--listen-only")
        listener.says("would send 00000")
        self.sees(*[AT_REST] * 10)
        listener.process.terminate()
        self.assertEqual(listener.wait(), 0)
        self.assertEqual({frame[:8] for frame in frames_of(self.candump.output())}, {"00000901", "00001B01"})

        mini = Reins(self, "ovcs_mini", relaxed(0.4), "--play", self.commands)
        self.drives()
        self.assertRegex(vcan.kernel_filters(), r"vcan0 +2a0 +800007ff")
        self.assertNotRegex(vcan.kernel_filters(), r"vcan\d +000 +00000000")
        self.assertNotIn("second writer", mini.output())
        shell(f"cansend vcan0 {STEER}")
        mini.says("a second writer sends 705")

        mini.process.send_signal(signal.SIGSEGV)
        self.assertEqual(mini.wait(), -signal.SIGSEGV)
        self.sees(AT_REST)
        self.assertEqual(motor_commands(frames_of(self.candump.output()))[-2:], [DRIVE, BRAKE])


class ThreeProcesses(Mini):
    """The test holds the radio's switches, so that nothing re-enables by itself."""

    def setUp(self):
        super().setUp()
        self.switches = (1000, 1000)
        self.radio = self.enterContext(socket.socket(socket.AF_CAN, socket.SOCK_RAW, socket.CAN_RAW))
        self.radio.setblocking(False)
        keep_doing(self, self.send_switches, 0.02)
        no_switches = self.write("no_switches.toml", """duration_s = 900
            fault = [{kind = "silence", bus = "ovcs", id = "2A1", at_s = 0}]""")
        self.options = {"bench": ["--play", no_switches], "bridge": ["--play", self.commands], "vms": []}
        self.parts = {}
        for name in self.options:
            self.start(name)
        self.hand_over()

    def start(self, name):
        settings = relaxed(0.4) if name == "vms" else {}
        self.parts[name] = Reins(self, f"ovcs_mini_{name}", settings, *self.options[name])

    def send_switches(self):
        with contextlib.suppress(OSError):  # During an outage.
            self.radio.sendto(struct.pack("=IB3x4H", 0x2A1, 8, *self.switches, 0, 0), ("vcan0",))

    def hand_over(self):
        for switches, status in ((1000, 1000), "000000"), ((1000, 1500), "010000"), ((2000, 2000), "0201"):
            self.switches = switches
            self.candump.skip_output()
            self.eventually(lambda: re.search("60C#.{8}" + status, self.candump.unread()), status)
            time.sleep(0.5)  # A switch that hardly rests in the middle is taken for a bounce.
        self.drives()

    def stays_stopped_until_handed_over(self):
        self.sees(AT_REST)
        self.eventually(lambda: len(motor_commands(self.candump.frames())) > 15, "motor commands")
        self.assertLessEqual(set(motor_commands(self.candump.frames())), {BRAKE, COAST})
        self.hand_over()

    def test_each_fault_ends_in_a_stop_and_then_in_normal_driving(self):
        queue = "tc qdisc add dev vcan1 root "
        unqueue = "tc qdisc del dev vcan1 root"
        vms = self.parts["vms"]
        for fault, report, repair in [
                ("ip link set vcan0 down", "vcan0 is down", "ip link set vcan0 up"),
                ("ip link del vcan1", "vcan1 is gone", "ip link add vcan1 up type vcan"),
                (queue + "pfifo limit 0", "vcan1 sends nothing", unqueue),
                (queue + "tbf rate 1kbit burst 80 limit 160", "vcan1 sends nothing", unqueue),
                ("cansend vcan1 20000040#0000000000000000", "vcan1 is bus-off", "sleep 1"),
                # The controller has failed by then, and the re-enable resets it.
                (f"kill -STOP {vms.process.pid}; sleep 1.5; kill -CONT {vms.process.pid}", "were not read",
                 f"{REINS} ctl --socket {vms.socket} reenable || true")]:
            print(fault, flush=True)
            vms.skip_output()
            shell(fault)
            vms.says(report)
            shell(repair)
            self.stays_stopped_until_handed_over()

        # These may or may not end in a stop.
        for fault in "netem loss 50%", "netem delay 500ms":
            print(fault, flush=True)
            shell(queue + fault)
            time.sleep(1.5)
            shell(unqueue)
            self.hand_over()

    def test_killing_each_ends_in_a_stop_and_then_in_normal_driving(self):
        self.parts["bridge"].kill()
        self.sees(BRAKE, AT_REST)
        self.start("bridge")
        self.assertEqual(self.parts["vms"].reenable().returncode, 0)
        self.drives()

        self.parts["vms"].kill()
        self.sees(AT_REST)
        self.start("vms")
        self.parts["vms"].says("the previous run ended latched or unclean")
        self.stays_stopped_until_handed_over()

        self.parts["bench"].kill()
        self.sees(BRAKE)
        self.start("bench")
        self.stays_stopped_until_handed_over()


if __name__ == "__main__":
    harness.main()
