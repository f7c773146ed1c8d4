"""For tests that run the reins program beside other people's programs."""

import atexit
import collections
import contextlib
import json
import os
import pathlib
import re
import select
import socket
import subprocess
import sys
import tempfile
import time
import tty
import unittest

BUILD = pathlib.Path(os.environ["REINS_BINARY_DIR"])
REINS = BUILD / "bin/reins"
# How long a test waits for something that should happen at once. It bounds a failure, not a speed.
PATIENCE_S = 60
SKIPPED = 77
SANITIZED = "REINS_SANITIZE" in os.environ

# Settings with which a busy machine stops nothing.
PATIENT = {"supervisor.lease_s": 5, "supervisor.speed_timeout_s": 5, "runtime.hang_limit_s": 5,
           "supervisor.checks.unknown_s": 5}
PATIENT_MINI = PATIENT | {"radio.timeout_s": 5, "can.ovcs.silence_s": 5, "can.misc.silence_s": 5,
                          "velocity_consumer.timeout_s": 2, "velocity_freshness.timeout_s": 2}
PATIENT_CAR = PATIENT | {"can.can.silence_s": 5, "simulated_vehicle.command_timeout_s": 5,
                         "driver.engage_timeout_s": 10}
PATIENT_ROBOT = PATIENT_CAR | {"inputs.nav.timeout_s": 5}
# For `--play`. Left to itself, the Mini's simulated radio hands it to ROS after 4 s, which ends a stop.
RADIO_IN_MANUAL = """duration_s = 500
send = [{ bus = "ovcs", frame = "2A1#E803E80300000000", at_s = 0, until_s = 500, rate_hz = 20 }]
"""


def set_options(settings):
    return [f"--set={key}={json.dumps(value, default=str)}" for key, value in settings.items()]


def eventually(look, wanted=bool, complaint=lambda seen: f"still {seen!r}"):
    """Looks until it sees what is wanted, and returns that."""
    end = time.monotonic() + PATIENCE_S
    while not wanted(seen := look()):
        assert time.monotonic() < end, complaint(seen)
        time.sleep(0.05)
    return seen


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.programs = []
        os.environ["XDG_RUNTIME_DIR"] = str(self.folder)  # So that no test inherits another's latch.

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def eventually(self, condition, what):
        def complaint(_):
            logs = "".join(f"\n--- {each.process.args}\n{each.output()[-4000:]}" for each in self.programs)
            return f"waited in vain for {what}{logs}"
        return eventually(condition, complaint=complaint)


Thread = collections.namedtuple("Thread", "task name policy priority")


class Child:
    """A process whose output is kept. Use it in `with`, or give it to enterContext."""

    def __init__(self, *arguments, folder=None):
        self.text = ""
        with tempfile.NamedTemporaryFile("w") as output:
            self.reader = open(output.name, errors="replace")
            self.process = subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                            cwd=folder)
        atexit.register(self.process.kill)  # In case a constructor fails.

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self.reader.close()

    def output(self):
        self.text += self.reader.read()
        return self.text

    def await_match(self, pattern):
        return re.search(pattern, eventually(self.output, lambda text: re.search(pattern, text)))

    def threads(self):
        found = []
        for task in pathlib.Path(f"/proc/{self.process.pid}/task").iterdir():
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
                thread = int(task.name)
                found.append(Thread(task, (task / "comm").read_text().strip(), os.sched_getscheduler(thread),
                                    os.sched_getparam(thread).sched_priority))
        return found

    def wait(self):
        return self.process.wait(PATIENCE_S)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Program(Child):
    """A child that runs in its test's folder, and ends with the test."""

    def __init__(self, case, *arguments):
        super().__init__(*arguments, folder=case.folder)
        self.case = case
        self.read = 0
        case.programs.append(case.enterContext(self))

    def unread(self):
        return self.output()[self.read:]

    def skip_output(self):
        self.read = len(self.output())

    def says(self, text):
        """Waits for `text`, after whatever was last waited for."""
        self.case.eventually(lambda: text in self.unread(), f"'{text}'")
        self.read = self.output().index(text, self.read) + len(text)


class Reins(Program):
    """`reins run`. Unless told not to wait, it is running when this returns."""

    def __init__(self, case, config, settings, *options, wait=True):
        self.socket = case.folder / f"admin{len(case.programs)}"
        options = [*set_options(settings), *options]
        super().__init__(case, REINS, "run", config, "--socket", self.socket, *options)
        if wait:
            case.eventually(lambda: "is running" in self.output(), "the start")

    def ctl(self, *words):
        return subprocess.run([REINS, "ctl", "--socket", self.socket, "--json", *words], capture_output=True,
                              text=True, timeout=PATIENCE_S)

    def reenable(self):
        """`ctl` looks and then presses, and a fault in between voids the press. This tries again."""
        return eventually(lambda: self.ctl("reenable"), lambda done: "a fault has come" not in done.stdout)

    def fails_with(self, status, text):
        self.case.assertEqual(self.wait(), status, self.output())
        self.case.assertIn(text, self.output())


class Peer:
    """The other end of a serial line or TCP connection."""

    def __init__(self, case, file):
        self.case = case
        self.file = case.enterContext(file)
        self.unread = b""

    @classmethod
    def connect(cls, case, port):
        return cls(case, socket.create_connection(("127.0.0.1", port)))

    @classmethod
    def plug_in(cls, case, device):
        """A pty that stands in for the serial adapter at the path `device`."""
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        case.addCleanup(os.close, theirs)
        device.unlink(missing_ok=True)
        device.symlink_to(os.ttyname(theirs))
        return cls(case, open(ours, "r+b", buffering=0))

    def say(self, text):
        rest = memoryview(text.encode())
        while rest:
            rest = rest[os.write(self.file.fileno(), rest):]

    def read_more(self):
        """False once the other end has closed."""
        self.case.assertTrue(select.select([self.file], [], [], PATIENCE_S)[0], f"silence: {self.unread}")
        try:
            more = os.read(self.file.fileno(), 65536)
        except ConnectionResetError:
            return False
        self.unread += more
        return bool(more)

    def until(self, end):
        """What comes up to and including `end`."""
        while end.encode() not in self.unread:
            self.case.assertTrue(self.read_more(), f"closed before '{end}': {self.unread}")
        text, _, self.unread = self.unread.partition(end.encode())
        return text.decode() + end

    def until_closed(self):
        while self.read_more():
            pass
        return self.unread.decode()


def frames_of(text):
    """The frames of a candump log, whose last line may be unfinished."""
    return re.findall(r" (\w+#\S*)\n", text)


def frames_in(log):
    return frames_of(log.read_text()) if log.exists() else []


def main():
    if "REINS_PRIVATE_NETWORK" not in os.environ:
        print("needs a network namespace: see test/rigs/isolated")
        sys.exit(SKIPPED)
    result = unittest.main(verbosity=2, exit=False).result
    if not result.wasSuccessful() or result.testsRun == 0:
        sys.exit(1)
    if len(result.skipped) >= result.testsRun:
        sys.exit(SKIPPED)
