"""Swaps of the simulated Mini, seen from its buses, its ROS topics and its process."""

import json
import os
import pathlib
import re
import shutil
from unittest import mock

import harness
from harness import BUILD, REINS, SANITIZED, Peer, Program, Reins

MINI = BUILD / "lib/reins/ovcs_mini.so"
# These tests are not about time limits, so a busy machine must not trip them.
PATIENT = """
[runtime]
hang_limit_s = 10
[radio]
timeout_s = 5
[velocity_consumer]
timeout_s = 2
[velocity_freshness]
timeout_s = 2
[odometry]
imu_timeout_s = 5
[can]
ovcs = { silence_s = 5, log_file = "ovcs.log", server_port = 29536 }
misc = { silence_s = 5, log_file = "misc.log" }
[supervisor]
lease_s = 5
speed_timeout_s = 5
"""


class Swap(harness.Case):
    def start(self, *options, settings=None, wait=True):
        self.plugin = pathlib.Path(shutil.copy(MINI, self.folder / "mini.so"))
        self.configure("")
        self.reins = Reins(self, "mini.toml", settings or {}, *options, wait=wait)
        if wait:
            self.await_standstill()

    def configure(self, more):
        self.write("mini.toml", f"extends = 'ovcs_mini_sim'\nplugin = 'mini.so'\n{PATIENT}{more}")

    def state(self):
        return json.loads(self.reins.ctl("status").stdout)["state"]

    def await_standstill(self):
        self.eventually(lambda: self.state()["speed_fusion"]["speed_mps"] == 0, "standstill")
        self.eventually(lambda: "unknown" not in self.reins.ctl("echo", "movement", "1").stdout,
                        "the supervisor to know of it")

    def swap(self, *plugin):
        self.eventually(lambda: self.reins.ctl("swap", *plugin).returncode == 0, "a swap")

    def refused(self, why, *plugin):
        self.reins.skip_output()
        self.assertNotEqual(self.reins.ctl("swap", *plugin).returncode, 0)
        self.reins.says("not swapped")
        self.reins.says(why)

    def drive(self):
        planner = Program(self, REINS, "ros", "pub", "--config=ovcs_mini_sim", "--rate=20", "/cmd_vel_nav",
                          "geometry_msgs/msg/Twist", "{linear: {x: 1}, angular: {z: 0.5}}")
        self.eventually(lambda: (self.state()["speed_fusion"]["speed_mps"] or 0) > 0.9, "the truck to drive")
        return planner

    def test_it_is_refused_while_moving_and_then_keeps_pose_and_links_but_not_authority(self):
        self.start()
        odometry = Program(self, REINS, "ros", "echo", "--config=ovcs_mini_sim", "/odom")
        planner = self.drive()
        self.refused("the vehicle is moving")
        planner.kill()
        self.await_standstill()
        self.reins.reenable()  # A stall just as the command timed out has latched a stop.
        client = Peer.connect(self, 29536)
        client.until("< hi >")
        console = Program(self, REINS, "ctl", "--socket", self.reins.socket, "echo", "authority")
        console.says("ros")
        before = self.state()["odometry"]["pose"]
        self.assertGreater(abs(before["x_m"]) + abs(before["y_m"]), 0.5)

        odometry.skip_output()
        self.swap()
        self.assertEqual(self.state()["arbiter"]["level"], "manual")
        console.says("manual")
        client.say("< open ovcs >")
        client.until("< ok >")
        seen = odometry.unread().count("\n")
        self.eventually(lambda: odometry.unread().count("\n") > seen + 50, "more of /odom")
        for line in odometry.unread().split("\n")[1:-1]:
            position = json.loads(line)["pose"]["pose"]["position"]
            self.assertAlmostEqual(position["x"], before["x_m"], delta=0.01)
            self.assertAlmostEqual(position["y"], before["y_m"], delta=0.01)
        self.assertNotIn("joined anew", self.reins.output())
        self.drive()

    def test_a_latch_and_a_raised_fault_line_stay(self):
        self.start()
        Program(self, REINS, "ros", "pub", "--config=ovcs_mini_sim", "/control/safety_island/fault",
                "std_msgs/msg/Bool", "{data: true}").wait()
        self.reins.says("was raised")
        self.swap()
        self.assertEqual(self.state()["supervisor"]["fault"]["cause"], "fault_input")
        self.assertIn("is raised", self.reins.reenable().stdout)

    def test_a_recording_goes_on_in_a_new_part_and_a_stop_is_listed_once(self):
        self.enterContext(mock.patch.dict("os.environ", XDG_STATE_HOME=str(self.folder)))
        self.start("--record", "drive.mcap")
        self.reins.ctl("stop")
        self.configure("[drivetrain]\npole_pairs = 3\n")
        self.swap()
        self.reins.says("drive.1.mcap")
        self.reins.process.terminate()
        self.assertEqual(self.reins.wait(), 0)

        before, after = (Program(self, REINS, "replay", part) for part in ["drive.1.mcap", "drive.mcap"])
        self.assertEqual((before.wait(), after.wait()), (0, 0), before.output() + after.output())
        self.assertRegex(before.output(), r"(?s)operator stop.*SAME: \d+ turns")
        self.assertIn("swapped in", after.output())
        self.assertIn(b"drivetrain.pole_pairs = 3", (self.folder / "drive.mcap").read_bytes())
        self.assertEqual(len(list(self.folder.glob("reins/stops/*"))), 1)

    def test_an_emergency_stays(self):
        self.plugin = shutil.copy(MINI, self.folder / "mini.so")
        self.configure("[parts]\nplanner = 'autoware'\n")
        self.write("mini.toml", (self.folder / "mini.toml").read_text().replace(
            "[velocity_freshness]\ntimeout_s = 2\n", ""))
        self.reins = Reins(self, "mini.toml", {})
        self.await_standstill()
        Program(self, REINS, "ros", "pub", "--config=ovcs_mini_sim", "/control/command/emergency_cmd",
                "tier4_vehicle_msgs/msg/VehicleEmergencyStamped", "{emergency: true}").wait()
        self.reins.says("commands an emergency stop")
        self.swap()
        self.assertTrue(self.state()["commands"]["emergency"])

    def test_a_source_that_was_watched_must_be_seen_again_after_any_number_of_swaps(self):
        self.start(settings={"supervisor.sources.heartbeat.limit_s": 600})
        beat = [REINS, "ros", "pub", "--config=ovcs_mini_sim", "--wait=60", "/safety_island/vp_heartbeat",
                "tier4_debug_msgs/msg/Float64Stamped", "{}", "--rate=20", "--count=20"]
        self.assertEqual(Program(self, *beat).wait(), 0)
        for _ in range(2):
            self.swap()
            self.eventually(lambda: self.state()["supervisor"]["blockers"], "the hold")
        self.assertIn("heartbeat has not been seen", self.state()["supervisor"]["blockers"][0])
        self.assertEqual(Program(self, *beat).wait(), 0)
        self.eventually(lambda: self.state()["supervisor"]["decision"] == "normal", "the end of the hold")

    def test_the_simulated_operator_does_not_end_a_stop_because_of_a_swap(self):
        self.start()
        self.reins.says("the commander is autonomous")
        self.reins.ctl("stop")
        self.swap()
        uptime = lambda: json.loads(self.reins.ctl("status").stdout)["uptime_s"]  # noqa: E731
        swapped_at = uptime()
        self.eventually(lambda: uptime() > swapped_at + 6, "the time that it takes to hand over")
        self.assertEqual(self.state()["supervisor"]["decision"], "stop")

    def test_a_bad_plugin_or_file_leaves_the_old_vehicle_running(self):
        self.start()
        whole = MINI.read_bytes()
        for size, why in [(0, "half written"), (30, "half written"), (len(whole) // 2, "half written")]:
            self.plugin.write_bytes(whole[:size])
            self.refused(why)
        self.plugin.write_bytes(whole[:4096].ljust(len(whole), b"\0"))
        self.refused("mini.so")
        self.plugin.write_bytes(whole)
        for plugin, why in [(BUILD / "test/sdk/plugin_that_throws.so", "the motor is missing"),
                            (BUILD / "test/sdk/plugin_that_crashes.so", "Segmentation fault"),
                            (BUILD / "test/sdk/plugin_that_hangs.so", "within 10 s"),
                            (BUILD / "test/fixtures/libplugin_of_another_abi.so", "ABI version 0"),
                            ("can", "a transport"), ("maxi", "there is no plugin 'maxi'")]:
            self.refused(why, plugin)
        for more, why in [("stop_decel = 1", "unknown key"), ("[ros]\ndomain = 7", "ros.domain has changed"),
                          ("[can.third]", "can.third")]:
            self.configure(more + "\n")
            self.refused(why)
        self.write("mini.toml", "extends = 'ovcs_mini_bridge'")
        self.refused("no supervisor")
        self.assertNotIn("swapped in", self.reins.output())
        self.drive()

    def test_a_real_vehicle_must_opt_in(self):
        self.start(settings={"runtime.real_vehicle": True})
        self.refused("runtime.allow_swap")
        self.reins.kill()
        self.start("--watch", settings={"runtime.real_vehicle": True}, wait=False)
        self.reins.fails_with(2, "runtime.allow_swap")
        self.start(settings={"runtime.real_vehicle": True, "runtime.allow_swap": True})
        self.swap()

    def test_watch_waits_for_standstill_and_follows_a_new_topic(self):
        self.start("--watch")
        planner = self.drive()
        self.configure("[diagnostics]\ntopic = '/health'\n")
        self.reins.says("the swap waits: the vehicle is moving")
        self.assertNotIn("swapped in", self.reins.output())
        planner.kill()
        self.reins.says("swapped in")
        self.assertEqual(Program(self, REINS, "ros", "echo", "--config=ovcs_mini_sim", "--count=1",
                                 "/health").wait(), 0)

    def test_200_swaps_leak_nothing_and_miss_no_heartbeat(self):
        # With an arena for each thread, the memory in use depends on which of them the new threads get.
        # With a threshold that adapts, the freed copies of the plugin's file stay in the heap by chance.
        self.enterContext(mock.patch.dict("os.environ", MALLOC_ARENA_MAX="1", MALLOC_MMAP_THRESHOLD_="65536"))
        self.start(settings={"runtime.black_box_mb": 0})  # It grows with time, until its window is full.
        process = pathlib.Path(f"/proc/{self.reins.process.pid}")

        def usage():
            memory_kb = int(re.search(r"RssAnon:\s*(\d+)", (process / "status").read_text())[1])
            copies = set(re.findall(r"(\d+) +/memfd:mini.so", (process / "maps").read_text()))
            return memory_kb, len(os.listdir(process / "task")), len(os.listdir(process / "fd")), copies

        warming, swaps = (2, 8) if SANITIZED else (40, 200)
        for _ in range(warming):  # Until the allocator and the bounded logs have filled.
            self.swap()
        memory_kb, threads, files, copies = usage()
        for _ in range(swaps):
            self.swap()
        self.eventually(lambda: usage()[1] <= threads and usage()[2] <= files, "no more threads or files")
        print(f"{memory_kb} kB, then {usage()[0]} kB; {threads} threads; {files} files")
        if not SANITIZED:  # They hold freed memory back.
            self.assertLess(usage()[0], memory_kb + 4096)
        if os.environ.get("REINS_SANITIZE") != "thread":  # Its symbolizer keeps a copy mapped.
            self.eventually(lambda: len(usage()[3]) == 1, "the old plugins to be unloaded")
        self.assertNotEqual(usage()[3], copies)

        counters = [int(frame[-2:], 16) for frame in harness.frames_in(self.folder / "ovcs.log")
                    if frame.startswith("1A0#")]
        self.assertGreater(len(counters), warming + swaps)
        self.assertEqual(counters, [index % 4 for index in range(len(counters))])
        self.assertNotIn("lease", self.reins.output())


if __name__ == "__main__":
    harness.main()
