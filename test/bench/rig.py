"""Vehicles and baselines that run side by side in real time, and the probe that commands them in turn."""

import collections
import contextlib
import dataclasses
import math
import pathlib
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from socket import AF_UNIX, socket as Socket

from common import BUILD, REINS, Broken, Table, Word, Workspace, run_command, toml, twist

PROBE = BUILD / "test/bin/bench_probe"
ERPM_PER_MPS = 60 / (2 * math.pi * 0.0522) * 11.82 * 2  # From config/ovcs_mini.toml.
TEN_MS_FRAME = "702"
# So that a stall of the machine shows as a slow sample, and does not end the run with a latched stop.
PATIENT = {"supervisor.lease_s": 2, "runtime.hang_limit_s": 2}
PATIENT_MINI = PATIENT | {"radio.timeout_s": 2, "can.ovcs.silence_s": 2, "can.misc.silence_s": 2}
# A change does not wait for PACMod's next 33 ms cycle, so that what is measured is Reins's own delay.
PATIENT_PACMOD = PATIENT | {"can.can.silence_s": 2, "simulated_vehicle.command_timeout_s": 2,
                            "driver.min_gap_s": 0.001, "driver.frame_spacing_s": 0.0005}
PATIENT_CAR = PATIENT | {"can.can.silence_s": 2, "simulated_vehicle.command_timeout_s": 2}
PATIENT_SCOUT = PATIENT | {"can.can.silence_s": 2, "inputs.nav.timeout_s": 2}
AT_EVERY_STEP = (*range(0, 16, 2), *range(15, 0, -2))


def drive_step(speed_mps: float) -> Table:
    return {"sends": [twist(speed_mps, 0.5)], "frames": [f"00000301#{round(speed_mps * ERPM_PER_MPS):08X}"]}


def brake_step(thousandths: int) -> Table:
    """At rest, config/maps/brake_map.csv goes from 0.2 at -0.6 m/s² to 0.4 at -1.5."""
    message = {"longitudinal": {"acceleration": -0.6 - (thousandths - 200) * 0.0045},
               "lateral": {"steering_tire_angle": thousandths / 1e5}}
    return {"sends": [{"topic": "/control/command/control_cmd", "type": "autoware_control_msgs/msg/Control",
                       "message": message}],
            "frames": [f"104#01{thousandths:04X}"]}


def scout_step(millimetres: int) -> Table:
    return {"sends": [twist((millimetres + 0.5) / 1000, 0.2505) | {"topic": "/cmd_vel"}],
            "frames": [f"111#{millimetres:04X}00FA00000000"]}


def gear(command: int) -> Table:
    return {"topic": "/control/command/gear_cmd", "message": {"command": command},
            "type": "autoware_vehicle_msgs/msg/GearCommand"}


def car_step(hundredths_kph: int) -> Table:
    message = {"longitudinal": {"velocity": hundredths_kph / 360}}
    return {"sends": [{"topic": "/control/command/control_cmd", "type": "autoware_control_msgs/msg/Control",
                       "message": message}],
            "frames": [f"120#0000{hundredths_kph.to_bytes(2, 'little').hex()}00000000"]}


def repeating(period_s: float, *frames: str) -> list[Table]:
    return [{"frame": frame, "period_s": period_s} for frame in frames]


# Each command differs from the 15 before it, so a frame tells which one it carries.
DRIVING = [drive_step(1 + step / 100) for step in AT_EVERY_STEP]
SCOUTING = [scout_step(1000 + step) for step in AT_EVERY_STEP]
CRUISING = [car_step(360 + step) for step in AT_EVERY_STEP]
BRAKING = [brake_step(200 + step) for step in range(16)]
# Until it is in DRIVE, a car is held.
BRAKING[0]["sends"].append(gear(2))
CRUISING[0]["sends"].append(gear(2))

MINI_FRAMES = {
    "ovcs": [*repeating(0.01, "1AA#00", "2B0#000000000000", "2B1#0000000000", "702#000000",
                        "705#000000000000"),
             *repeating(0.02, "600#00", "60B#0000000000000000", "60C#00000000000000"),
             *repeating(0.1, "1A0#000000")],
    "misc": repeating(0.02, DRIVING[0]["frames"][0])}
# A chassis that obeys, and goes as fast as SCOUTING asks.
SCOUT_REPORTS = {"can": [*repeating(0.02, "221#03F000FA00000000", "231#0000000000000000"),
                         *repeating(0.1, "211#0001010900000000")]}


@dataclasses.dataclass
class Usage:
    at_s: float
    cpu_s: float
    rss_mib: float
    threads: int
    wakeups: int

    @classmethod
    def of(cls, process: subprocess.Popen[str]) -> "Usage":
        tasks = []
        for task in pathlib.Path(f"/proc/{process.pid}/task").iterdir():
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
                tasks.append((task / "status").read_text())
        process_clock = ~process.pid << 3 | 2  # clock_getcpuclockid(3), which Python lacks.
        return cls(time.monotonic(), time.clock_gettime(process_clock),
                   int(re.findall(r"VmRSS:\s*(\d+)", tasks[0])[0]) / 1024, len(tasks),
                   sum(map(int, re.findall(r"\nvoluntary_ctxt_switches:\s*(\d+)", "".join(tasks)))))


class Rig(Workspace):
    """Each subject has a ROS domain and socketcand ports of its own."""

    def __init__(self, transport: str = "dds") -> None:
        super().__init__()
        self.transport = transport
        self.subjects: list[Table] = []
        self.commands: dict[str, list[Word]] = {}
        self.to_engage: list[pathlib.Path] = []
        self.samples: dict[tuple[str, str], list[float]] = collections.defaultdict(list)
        self.usage: dict[str, list[Usage]] = collections.defaultdict(list)  # At the start, middle and end.

    def add_subject(self, name: str, buses: list[str], steps: list[Table],
                    **more: object) -> tuple[Table, int]:
        """Returns the subject's `[ros]` table and port. Its simulated hardware takes the next port."""
        domain = len(self.subjects) + 1
        port = 29500 + 2 * domain
        ros: Table = {"transport": self.transport, "domain": domain, "loopback_only": True}
        self.subjects.append({"name": name, "ros": ros, "buses": buses, "steps": steps,
                              "periodic": TEN_MS_FRAME, "server": {"server_port": port},
                              "hardware_server": {"server_port": port + 1}, **more})
        return ros, port

    def add_role(self, name: str, role: str, port: int, plan: Table) -> None:
        self.commands[name] = [PROBE, role, toml(plan | {"can": {"link": "socketcand", "port": port}})]

    def add_baseline(self, name: str, processes: int) -> None:
        ros, port = self.add_subject(name, ["misc"], DRIVING)
        topics = ["/cmd_vel_nav", *(f"/hop{hop}" for hop in range(1, processes))]
        for hop in range(1, processes):
            self.add_role(f"{name}{hop}", "forward", port,
                          {"ros": ros, "from": topics[hop - 1], "to": topics[hop]})
        self.add_role(name, "write_frames", port,
                      {"ros": ros, "from": topics[-1], "erpm_per_mps": ERPM_PER_MPS})

    def add_timer(self) -> None:
        _, port = self.add_subject("timer", ["misc"], [])
        self.add_role("timer", "tick", port, {"frames": {"misc": repeating(0.01, TEN_MS_FRAME + "#000000")}})

    def add_bare_loop(self, name: str) -> None:
        """It carries the Mini's frames, in both directions."""
        ros, port = self.add_subject(name, ["ovcs", "misc"], [])
        self.add_role(name, "tick", port, {"frames": MINI_FRAMES})
        self.add_mini_hardware(name, ros, port)

    def add_mini_hardware(self, name: str, ros: Table, port: int) -> None:
        settings = {"runtime.hang_limit_s": 2, "ros.node_name": "hardware"}
        self.commands[name + "_hardware"] = run_command(
            "ovcs_mini_bench", settings | joined(ros, port + 1, "ovcs", "misc"))

    def add_mini(self, name: str, settings: Table, *options: Word, steps: list[Table] = DRIVING) -> None:
        ros, port = self.add_subject(name, ["ovcs", "misc"], steps, has_odometry=True)
        self.commands[name] = run_command(
            "ovcs_mini", PATIENT_MINI | joined(ros, port, "ovcs", "misc") | settings, *options)
        self.add_mini_hardware(name, ros, port)

    def add_scout(self) -> None:
        ros, port = self.add_subject("scout", ["can"], SCOUTING, has_odometry=True)
        self.commands["scout"] = run_command("scout", PATIENT_SCOUT | joined(ros, port, "can"))
        self.add_role("scout_hardware", "tick", port + 1, {"frames": SCOUT_REPORTS})

    def add_car(self) -> None:
        ros, port = self.add_subject("generic", ["can"], CRUISING, has_odometry=True,
                                     mask="000#0000FFFF00000000")
        self.to_engage.append(self.folder / "generic.socket")
        self.commands["generic"] = run_command(
            "generic_sim", PATIENT_CAR | joined(ros, port, "can"), "--socket", self.to_engage[-1])

    def add_pacmod(self, settings: Table, steps: list[Table] = BRAKING) -> None:
        ros, port = self.add_subject("pacmod", ["can"], steps)
        self.to_engage.append(self.folder / "pacmod.socket")
        self.commands["pacmod"] = run_command(
            "pacmod3_sim", PATIENT_PACMOD | joined(ros, port, "can") | settings,
            "--socket", self.to_engage[-1])

    def run(self, seconds: float, period_s: float = 0.01, more: Table | None = None) -> None:
        plan = {"subjects": self.subjects, "duration_s": seconds, "period_s": period_s} | (more or {})
        probe = self.start("probe", [PROBE, "probe", toml(plan)])
        assert probe.stdin

        def await_line(word: str) -> list[str]:
            assert probe.stdout
            before: list[str] = []
            for line in probe.stdout:
                if line.strip() == word:
                    return before
                before.append(line)
            raise Broken(f"the probe ended before '{word}': {''.join(before)}")

        def note_usage() -> None:
            for name, process in running.items():
                if process.poll() is not None:
                    raise Broken(f"{name} ended")
                self.usage[name].append(Usage.of(process))

        await_line("listening")
        running = {name: self.start(name, command) for name, command in self.commands.items()}
        for socket in self.to_engage:
            engage(socket)
        probe.stdin.close()
        await_line("ready")
        note_usage()
        for _ in range(2):
            time.sleep(seconds / 2)
            note_usage()
        for name, kind, number in map(str.split, await_line("done")):
            self.samples[name, kind].append(float(number))
        for subject in self.subjects:
            if subject.get("has_odometry") and (hz := self.per_s(subject["name"], "odometry")) < 45:
                raise Broken(f"{subject['name']} published {hz:.0f} /odom a second, and not 50")

    def per_s(self, name: str, kind: str) -> float:
        first, _, last = self.usage[name]
        return self.samples[name, kind][0] / (last.at_s - first.at_s)

    def wakeups_per_s(self, name: str) -> float:
        first, _, last = self.usage[name]
        return (last.wakeups - first.wakeups) / (last.at_s - first.at_s)

    def microseconds(self, name: str, kind: str = "latency") -> list[float]:
        """A command whose frame never came counts as infinitely slow."""
        return [nanoseconds / 1000 for nanoseconds in self.samples[name, kind]]

    def cpu_percent(self, name: str) -> float:
        first, _, last = self.usage[name]
        return 100 * (last.cpu_s - first.cpu_s) / (last.at_s - first.at_s)


def joined(ros: Table, port: int, *buses: str) -> Table:
    links = {f"can.{bus}.{key}": value for bus in buses
             for key, value in {"link": "socketcand", "port": port}.items()}
    return links | {f"ros.{key}": value for key, value in ros.items()}


def engage(socket: pathlib.Path) -> None:
    def agrees(*words: str) -> bool:
        return subprocess.run([REINS, "ctl", "--socket", socket, *words], capture_output=True).returncode == 0

    for _ in range(20):
        time.sleep(1)
        if agrees("reenable") and agrees("mode", "autonomous"):
            time.sleep(0.3)  # A stop during the handshake would disengage it.
            return
    raise Broken(f"{socket.stem} does not engage")


@contextlib.contextmanager
def reenabling(socket: pathlib.Path, period_s: float) -> Iterator[None]:
    """Through the console, since a stream on the topic counts as one press."""
    done = threading.Event()

    def press() -> None:
        while not done.wait(period_s):
            with contextlib.suppress(FileNotFoundError, ConnectionError), Socket(AF_UNIX) as client:
                client.connect(str(socket))
                client.sendall(b'["reenable"]\n')
                client.recv(4096)

    thread = threading.Thread(target=press)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
