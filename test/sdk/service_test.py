"""What a run tells a service manager, and the shell's completion."""

import pathlib
import socket
import subprocess
from unittest import mock

import harness
from harness import REINS, Reins

PACKAGING = pathlib.Path(__file__).parents[2] / "packaging"


class Service(harness.Case):
    def test_it_is_ready_feeds_the_watchdog_until_an_actor_hangs_and_says_when_it_stops(self):
        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(str(self.folder / "notify"))
        manager.settimeout(harness.PATIENCE_S)
        self.enterContext(mock.patch.dict("os.environ", NOTIFY_SOCKET=str(self.folder / "notify")))
        hang = self.write("hang.toml", "duration_s = 6\n[[fault]]\nkind = 'hang'\nactor = 'motor'\nat_s = 1")
        Reins(self, "ovcs_mini_sim", {}, "--play", hang)
        heard = list(iter(lambda: manager.recv(100), b"STOPPING=1"))
        self.assertEqual(heard[:2], [b"READY=1", b"WATCHDOG=1"])
        self.assertLessEqual(len(heard), 8, "four a second, for the first second")


class Completion(harness.Case):
    def complete(self, *words):
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  '_reins "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        command = ["bash", "-c", script, "bash", PACKAGING / "reins.bash", REINS, *words]
        return subprocess.check_output(command, text=True, cwd=self.folder).split()

    def test_verbs_options_and_configurations(self):
        self.write("ovcs_mini_slow.toml", "")
        self.assertEqual(self.complete("pl"), ["plugins"])
        self.assertEqual(self.complete("ros", "e"), ["echo"])
        self.assertEqual(self.complete("run", "x", "--wa"), ["--watch"])
        self.assertEqual(self.complete("run", "ovcs_mini_s"), ["ovcs_mini_sim", "ovcs_mini_slow.toml"])


if __name__ == "__main__":
    harness.main()
