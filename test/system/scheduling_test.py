import os
import pathlib
import re
import subprocess
import unittest

import harness
from harness import REINS, Program, Reins

ASKED = {"runtime.realtime_priority": 20, "runtime.lock_memory": True}
LANES = {"command": 18, "can": 20, "ros": 20, "health": 20, "report": 0, "simulation": 0}
RECEIVER = "recvUC"  # Cyclone DDS's thread.


def priorities(program, awaited=LANES):
    found = {thread.name: thread.priority for thread in program.threads()}
    return found if set(awaited) <= found.keys() else None


def locked_kib(program):
    status = pathlib.Path(f"/proc/{program.process.pid}/status").read_text()
    return int(re.search(r"VmLck:\s*(\d+)", status)[1])


@unittest.skipIf(harness.SANITIZED, "the sanitizers make mlockall do nothing")
class Scheduling(harness.Case):
    def test_a_lane_outranks_those_that_it_watches(self):
        if subprocess.run(["chrt", "-f", "20", "true"], capture_output=True).returncode != 0:
            self.skipTest("needs `ulimit -r 20`, or root with REINS_KEEP_ROOT=1")
        mini = Reins(self, "ovcs_mini_sim", ASKED | {"ros.transport": "dds"})
        found = self.eventually(lambda: priorities(mini), "the lanes")
        self.assertEqual({lane: found[lane] for lane in LANES}, LANES)
        self.assertEqual(found[RECEIVER], LANES["command"])
        self.assertEqual(os.sched_getscheduler(mini.process.pid), os.SCHED_OTHER)
        self.assertNotIn("realtime_priority is not permitted", mini.output())
        self.assertEqual(locked_kib(mini) == 0, "lock_memory is not permitted" in mini.output())
        island = Reins(self, "safety_island_sim", ASKED)
        self.assertEqual(self.eventually(lambda: priorities(island, ["safety"]), "its lanes")["safety"], 19)

    def test_warns_and_runs_on_where_they_are_not_permitted(self):
        mini = Program(self, "unshare", "-r", "prlimit", "--rtprio=0", "--memlock=65536", REINS, "run",
                       "ovcs_mini_sim", "--set=runtime.realtime_priority=20",
                       "--set=runtime.lock_memory=true")
        mini.says("runtime.lock_memory is not permitted")
        mini.says("runtime.realtime_priority is not permitted")
        mini.says("is running")
        self.assertEqual(set(self.eventually(lambda: priorities(mini), "the lanes").values()), {0})
        self.assertEqual(locked_kib(mini), 0)

    def test_what_a_stop_wakes_to_write_of_it_does_not_take_its_core(self):
        mini = Reins(self, "ovcs_mini_sim", {})
        wanted = {"log": os.SCHED_BATCH, "recorder": os.SCHED_BATCH, "command": os.SCHED_OTHER}
        self.eventually(lambda: wanted.items() <= {(thread.name, thread.policy) for thread in mini.threads()},
                        "the threads' policies")

    def test_refuses_a_priority_with_no_room_below_it(self):
        Reins(self, "ovcs_mini_sim", {"runtime.realtime_priority": 2}, wait=False).fails_with(2, "at least 3")


if __name__ == "__main__":
    harness.main()
