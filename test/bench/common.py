"""What the benchmarks share: rows, programs, and TOML."""

import contextlib
import dataclasses
import itertools
import json
import math
import os
import pathlib
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ["REINS_BINARY_DIR"])
REINS = BUILD / "bin/reins"

Table = dict[str, Any]
Word = str | pathlib.Path


class Broken(Exception):
    """A benchmark did not measure what it is meant to."""


@dataclasses.dataclass
class Row:
    key: str
    value: float | None  # None if this machine cannot measure it.
    note: str = ""
    at_most: float | None = None
    at_least: float | None = None

    def target(self) -> str:
        if self.value is not None and self.at_most is not None:
            return f"<= {self.at_most:.3g} {'met' if self.value <= self.at_most else 'MISSED'}"
        if self.value is not None and self.at_least is not None:
            return f">= {self.at_least:.3g} {'met' if self.value >= self.at_least else 'MISSED'}"
        return ""


def percentile(samples: Iterable[float], percent: float) -> float:
    ordered = sorted(samples)
    if not ordered:
        raise Broken("there are no samples")
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]


def inline_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline_toml, value)) + "]"
    return json.dumps(value, default=str)


def toml(table: Table) -> str:
    return "".join(f"{key} = {inline_toml(value)}\n" for key, value in table.items())


def run_command(config: str, settings: Table, *options: Word) -> list[Word]:
    return [REINS, "run", config, *options,
            *(f"--set={key}={inline_toml(value)}" for key, value in settings.items())]


def twist(speed_mps: float, turn_radps: float) -> Table:
    return {"topic": "/cmd_vel_nav", "type": "geometry_msgs/msg/TwistStamped",
            "message": {"twist": {"linear": {"x": speed_mps}, "angular": {"z": turn_radps}}}}


class Workspace(contextlib.ExitStack):
    """A folder, and programs that end with it. A Broken gets their logs."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = pathlib.Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.numbers = itertools.count(1)
        self.enter_context(self.logs_on_failure())

    @contextlib.contextmanager
    def logs_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Broken as error:
            logs = [f"--- {log.stem}\n{log.read_text()[:2500]}" for log in sorted(self.folder.glob("*.err"))]
            raise Broken("\n".join([str(error), *logs])) from None

    def write(self, suffix: str, text: str) -> pathlib.Path:
        file = self.folder / f"{next(self.numbers)}{suffix}"
        file.write_text(text)
        return file

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.err").read_text()

    def start(self, name: str, command: list[Word]) -> subprocess.Popen[str]:
        # With a runtime folder of its own, it inherits no latch and shares no admin socket.
        home = tempfile.mkdtemp(dir=self.folder)
        with (self.folder / f"{name}.err").open("w") as log:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
                                       env=os.environ | {"XDG_RUNTIME_DIR": home, "XDG_STATE_HOME": home},
                                       text=True)
        self.enter_context(process)
        self.callback(process.kill)
        return process
