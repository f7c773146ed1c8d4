"""A vehicle that runs in real time, for tests that use the program from outside."""

import atexit
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

from harness import PATIENCE_S, REINS

# A busy test machine must not look like a fault.
STEADY = ["supervisor.lease_s=3", "runtime.hang_limit_s=3"]
STEADY_MINI = STEADY + [
    "radio.timeout_s=3", "can.ovcs.silence_s=3", "can.misc.silence_s=3", "supervisor.speed_timeout_s=3",
    "velocity_consumer.timeout_s=3", "velocity_freshness.timeout_s=3",
]

CIRCLING = """
duration_s = 500
[[send]]
topic = "/cmd_vel_nav"
type = "geometry_msgs/msg/Twist"
message = { linear = { x = 1.0 }, angular = { z = 0.8 } }
at_s = 6
until_s = 500
rate_hz = 20
"""


def reins(*arguments):
    return subprocess.run([REINS, *arguments], capture_output=True, text=True, timeout=PATIENCE_S)


def ctl(*words):
    """The result of a command that must succeed."""
    done = reins("ctl", "--json", *words)
    assert done.returncode == 0, done
    return json.loads(done.stdout)


def eventually(look, wanted=bool):
    """Looks until it sees what is wanted, and returns that."""
    end = time.monotonic() + PATIENCE_S
    while not wanted(seen := look()):
        assert time.monotonic() < end, f"still {seen!r}"
        time.sleep(0.1)
    return seen


def await_why(text):
    return eventually(lambda: ctl("why"), lambda why: text in why["text"])


class Program:
    """`reins ARGUMENTS` in the background. Use it in `with`, or give it to enterContext."""

    def __init__(self, *arguments):
        self.output = tempfile.NamedTemporaryFile("r")
        self.process = subprocess.Popen([REINS, *arguments], stdout=self.output, stderr=subprocess.STDOUT)
        atexit.register(self.process.kill)  # In case a constructor fails.

    def said(self):
        return Path(self.output.name).read_text()

    def await_said(self, pattern):
        return re.search(pattern, eventually(self.said, lambda text: re.search(pattern, text)))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.output.close()


class Vehicle(Program):
    def __init__(self, *arguments, config="ovcs_mini_sim", settings=STEADY_MINI, play=None):
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as scenario:
            scenario.write(play or "duration_s = 500")
            scenario.flush()
            sets = [word for setting in settings for word in ("--set", setting)]
            super().__init__("run", config, "--play", scenario.name, *sets, *arguments)
            self.socket = self.await_said(r"admin socket is (\S+)")[1]

    def url(self):
        return self.await_said(r"http://\S+")[0]
