"""Which threads a vehicle has, and what its body does while any one of them is frozen."""

import contextlib
import ctypes
import json
import os
import time

import harness
from harness import PATIENT, REINS, Program, Reins

LIBC = ctypes.CDLL(None, use_errno=True)
SEIZE, INTERRUPT, DETACH = 0x4206, 0x4207, 17  # From ptrace(2).
ALL_THREADS = 0x40000000
FROZEN_S = 2.5
# At 1 m/s: the command's time-out of 0.5 s or the chassis's, braking, and a busy machine.
STOPS_WITHIN_M = 1.7


def ptrace(request, thread):
    if LIBC.ptrace(request, thread, None, None) != 0:
        raise OSError(ctypes.get_errno(), "ptrace")


@contextlib.contextmanager
def frozen(task):
    """In its sleep, where it holds no lock that the simulated body would wait for."""
    thread = int(task.name)

    def freeze():
        asleep = (task / "syscall").read_text()
        ptrace(SEIZE, thread)
        ptrace(INTERRUPT, thread)
        os.waitpid(thread, ALL_THREADS)
        if asleep != "running\n" and (task / "syscall").read_text() == asleep:
            return True
        ptrace(DETACH, thread)
        return False
    harness.eventually(freeze)
    try:
        yield
    finally:
        ptrace(DETACH, thread)


class Threads(harness.Case):
    def named_threads(self, vehicle, with_safety=False):
        """Each thread names itself once it runs."""
        awaited = {"command", "can", "ros", "health", "simulation"} | ({"safety"} if with_safety else set())
        return harness.eventually(lambda: {thread.task: thread.name for thread in vehicle.threads()},
                                  lambda found: awaited <= set(found.values()))

    def test_only_a_supervisor_whose_output_is_the_stop_has_a_thread(self):
        for config, settings, has_one in [("scout_sim", PATIENT, False), ("safety_island_sim", {}, True),
                                          ("scout_sim", {"supervisor.approved_topic": "/approved"}, True)]:
            with self.subTest(config=config, settings=settings), Reins(self, config, settings) as vehicle:
                self.assertEqual("safety" in self.named_threads(vehicle, has_one).values(), has_one)

    def test_the_robot_stops_when_its_planner_dies_whichever_thread_is_frozen(self):
        over_cyclone = {"ros.transport": "dds"}
        robot = Reins(self, "scout_sim", over_cyclone)

        def body():
            return json.loads(robot.ctl("inspect", "simulator").stdout)["state"]

        def drives():
            robot.ctl("reenable")
            return body()["speed_mps"] > 0.9

        for task, name in self.named_threads(robot).items():
            if name in ("simulation", "stand-in"):  # One is the body, and the other soon ends by itself.
                continue
            planner = Program(self, REINS, "ros", "pub", "--config", "scout_sim",
                              *harness.set_options(over_cyclone), "--rate", "20", "--wait", "60",
                              "--for", "200", "/cmd_vel", "geometry_msgs/msg/Twist", "{linear: {x: 1}}")
            self.eventually(drives, "the drive")
            asked_at = time.monotonic()
            before_m = body()["driven_m"]
            with frozen(task):
                planner.kill()
                driven_for_s = time.monotonic() - asked_at
                time.sleep(FROZEN_S)
            with self.subTest(thread=name):
                self.assertLess(body()["driven_m"] - before_m, driven_for_s + STOPS_WITHIN_M, robot.output())
            self.eventually(lambda: body()["speed_mps"] == 0, "rest")


if __name__ == "__main__":
    harness.main()
