"""`reins doctor`, with serial adapters, a served bus and ROS peers."""

import json
import os
import re
import select
import signal
import subprocess
import time

import harness
from doctoring import REPORTS, Doctor

TWIST = "geometry_msgs/msg/Twist"
# All that an adapter is told: to open its channel at 500 kbit/s, and to close it.
SLCAN_COMMANDS = b"\rC\rS6\rO\rC\r"


def reins(*arguments):
    return subprocess.run([harness.REINS, *arguments], capture_output=True, text=True)


def written_to(peer):
    while select.select([peer.file], [], [], 0)[0]:
        peer.read_more()
    return peer.unread


def doctor_that_hears(case, config, settings, *patterns):
    """On a busy machine discovery is slow, so it listens for longer each time until it has said all that."""
    for seconds in 2, 8, 30:
        doctor = Doctor(case, config, settings, seconds).finish()
        if all(re.search(pattern, doctor.output()) for pattern in patterns):
            break
    return doctor


class Machine(harness.Case):
    def test_a_stall_past_the_lease_fails(self):
        doctor = Doctor(self, "scout_sim", {"supervisor.lease_s": 0.25}, 600)
        time.sleep(0.5)
        doctor.process.send_signal(signal.SIGSTOP)
        os.waitpid(doctor.process.pid, os.WUNTRACED)
        time.sleep(0.6)
        doctor.process.send_signal(signal.SIGCONT)
        time.sleep(0.5)
        doctor.process.send_signal(signal.SIGINT)
        doctor.finish().finds("FAIL", "against 250 ms of supervisor.lease_s")
        self.assertGreater(float(doctor.await_match(r"was ([\d.]+) ms")[1]), 500)
        self.assertIn("runtime.realtime_priority", doctor.part("This machine"))

    def test_bad_input_is_refused(self):
        for arguments, why in ((["--for=nan"], "1 to 86400"), (["--set=supervisor.leese_s=1"], "leese_s")):
            done = reins("doctor", "scout_sim", *arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(why, done.stderr)


class Bus(harness.Case):
    def over_slcan(self, frames, config="generic"):
        adapter = harness.Peer.plug_in(self, self.folder / "tty")
        doctor = Doctor(self, config, {"can.can.link": "slcan", "can.can.device": self.folder / "tty"})
        while "Configuration" not in doctor.output() and doctor.process.poll() is None:
            if not written_to(adapter).endswith(b"O\rC\r"):
                adapter.say("".join(f"t{id:03X}{size}{'00' * size}\r" for id, size in frames.items()))
            time.sleep(0.02)
        doctor.finish()
        self.assertEqual(written_to(adapter), SLCAN_COMMANDS)
        return doctor

    def test_a_sound_bus_is_sent_no_frame(self):
        doctor = self.over_slcan(REPORTS).finds("OK", "load is .* of 500000 bit/s")
        self.assertRegex(doctor.part("Bus can"), r"(?s)DRIVE_RPT \(220\) came.*STEER_RPT.*BODY_RPT")
        self.assertNotIn("FAIL", doctor.part("Bus can"))

    def test_a_silent_bus_fails(self):
        self.over_slcan({}).finds("FAIL", "no frame came at all.*DRIVE_RPT")

    def test_a_missing_frame_is_named_with_the_ids_that_came_instead(self):
        doctor = self.over_slcan({0x220: 8, 0x222: 2, 0x321: 4}).finds("FAIL", r"no usable STEER_RPT \(221\)")
        self.assertIn("such as 321", doctor.output())

    def test_a_short_frame_and_a_second_sender(self):
        doctor = self.over_slcan(REPORTS | {0x220: 3, 0x120: 8}).finds("WARN", "3 of its 8 bytes")
        doctor.finds("FAIL", "no usable DRIVE_RPT").finds("WARN", "another sender.*DRIVE_CMD")

    def test_a_frame_that_the_vehicle_can_do_without_is_a_warning(self):
        self.over_slcan({0x211: 8, 0x221: 8}, "scout").finds("WARN", "no usable light_state.*set off without")

    def test_drives_that_only_answer_are_not_missed(self):
        self.over_slcan({}, "cia402_diff").finds("NOTE", "no frame is expected until Reins speaks")

    def test_a_vesc_is_sent_no_byte(self):
        settings = {"vesc.device": self.folder / "tty"}
        Doctor(self, "f1tenth", settings, 1).finish().finds("FAIL", "cannot open the VESC")
        vesc = harness.Peer.plug_in(self, self.folder / "tty")
        Doctor(self, "f1tenth", settings).finish().finds("OK", "the VESC .* is open")
        self.assertEqual(written_to(vesc), b"")

    def test_a_bus_that_leads_nowhere_fails(self):
        Doctor(self, "generic", {"can.can.link": "memory"}, 1).finish().finds("FAIL", "only inside Reins")
        Doctor(self, "generic", {"can.can.link": "socketcand"}).finish().finds("FAIL", "no connection to")


class Graph(harness.Case):
    def publish(self, topic, type, *options):
        harness.Program(self, harness.REINS, "ros", "pub", topic, type, "--rate=20", "--wait=0", *options)
        self.eventually(lambda: topic in self.topics(), topic)

    def topics(self):
        return reins("ros", "topics", "--wait=1").stdout

    def test_nobody_is_found(self):
        doctor = Doctor(self, "scout_sim", {}, 1).finish().finds("WARN", "no other node is found")
        doctor.finds("FAIL", "no node publishes /cmd_vel or /joy")

    def test_all_is_well(self):
        self.publish("/cmd_vel", TWIST)
        came = r"/cmd_vel came \d+ times"
        doctor = doctor_that_hears(self, "scout_sim", {}, came).finds("(OK|WARN)", came)
        self.assertEqual(doctor.finds("OK", "worst stall").wait(), 0, doctor.output())

    def test_another_topic_of_the_type_is_suggested(self):
        self.publish("/robot/cmd_vel", TWIST)
        hint = "if /robot/cmd_vel is meant"
        self.assertIn(hint, doctor_that_hears(self, "scout_sim", {}, hint).output())

    def test_a_wrong_type_and_a_wrong_qos_fail(self):
        self.publish("/joy", "std_msgs/msg/Bool")
        self.publish("/cmd_vel", TWIST, "--best-effort")
        wrong_type, wrong_qos = "/joy as std_msgs/msg/Bool", "/cmd_vel .*best effort"
        reliable = {"inputs.nav.qos.reliable": True}
        doctor = doctor_that_hears(self, "scout_sim", reliable, wrong_type, wrong_qos)
        doctor.finds("FAIL", wrong_type).finds("FAIL", wrong_qos)

    def test_a_source_that_the_supervisor_needs_fails(self):
        Doctor(self, "safety_island", {}, 1).finish().finds("FAIL", "/kinematic_state.*waits for")

    def test_it_subscribes_but_has_no_publisher_and_no_service(self):
        topic = "/control/command/control_cmd"
        self.publish(topic, "autoware_control_msgs/msg/Control")
        before = harness.eventually(self.topics)
        Doctor(self, "generic_sim", {}, 600)
        after = harness.eventually(self.topics, lambda now: now != before and topic in now)
        self.assertEqual([line.split()[:3] for line in after.splitlines()],
                         [line.split()[:3] for line in before.splitlines()])
        call = harness.Program(self, harness.REINS, "ros", "call", "/control/control_mode_request",
                               "autoware_vehicle_msgs/srv/ControlModeCommand", "{mode: 1}", "--wait=2")
        self.assertEqual(call.wait(), 1)
        self.assertRegex(call.output(), "nobody serves")


class BesideReins(harness.Case):
    def test_a_running_vehicle_notices_nothing(self):
        served = {"can.can.server_port": 29536, "can.can.log_file": self.folder / "bus.log"}
        running = harness.Reins(self, "generic_sim", harness.PATIENT_CAR | served)
        running.says("the control mode is manual")
        Doctor(self, "generic_sim", served).finish().finds("NOTE", "only inside Reins")
        joined = {"can.can.link": "socketcand", "can.can.log_file": self.folder / "own.log"}
        sender, node = "another sender.*DRIVE_CMD", "another node publishes.*/vehicle/status/velocity_status"
        doctor = doctor_that_hears(self, "generic", joined, sender, node, "OK +.*joined can")
        doctor.finds("OK", "joined can").finds("WARN", sender).finds("WARN", node)
        self.assertFalse((self.folder / "own.log").exists())
        events = json.loads(running.ctl("events").stdout)
        # A stall of the machine makes a counter skip. A frame from the doctor would be a `second_writer`.
        self.assertEqual([event for event in events if event["severity"] in ("warning", "error")
                          and event["name"] not in ("doubtful_setting", "guest", "bad_counter")], [])

    def test_its_serial_port_is_left_alone(self):
        adapter = harness.Peer.plug_in(self, self.folder / "tty")
        settings = {"can.can.link": "slcan", "can.can.device": self.folder / "tty"}
        running = harness.Reins(self, "generic", harness.PATIENT | settings, "--listen-only")
        adapter.until("O\r")
        Doctor(self, "generic", settings, 1).finish().finds("WARN", "is in use")
        self.assertEqual(written_to(adapter), b"")
        adapter.say("t221400000000\r")
        self.eventually(lambda: "STEER_RPT" in running.ctl("can").stdout, "the frame")


if __name__ == "__main__":
    harness.main()
