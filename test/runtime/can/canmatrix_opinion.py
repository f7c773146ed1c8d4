"""canmatrix_opinion.py REINS DBC: fails unless both decode random payloads of every frame alike."""
import json
import math
import random
import re
import subprocess
import sys
import tempfile

import canmatrix.formats

reins, dbc = sys.argv[1:]
with (open(dbc, encoding="utf-8") as file,
      tempfile.NamedTemporaryFile("w", suffix=".dbc", encoding="utf-8") as tidy):
    # canmatrix passes over frames with double spaces, and a selector written as a bare m.
    tidy.write(re.sub(r"(SG_ \w+) m :", r"\1 M :", re.sub(" +", " ", file.read())))
    tidy.flush()
    matrix = canmatrix.formats.loadp_flat(tidy.name, dbcImportEncoding="utf-8")

random.seed(1)
cases = []
for frame in matrix.frames:
    if frame.name == "VECTOR__INDEPENDENT_SIG_MSG":
        continue
    frame.signals = [s for s in frame.signals if s.start_bit + s.size <= 8 * frame.size]
    count = 200 if frame.is_multiplexed else 5
    cases += [(frame, random.randbytes(frame.size)) for _ in range(count)]

log = ""
for frame, payload in cases:
    digits = 8 if frame.arbitration_id.extended else 3
    mark = "##0" if frame.size > 8 else "#"
    log += f"(0.0) can0 {frame.arbitration_id.id:0{digits}X}{mark}{payload.hex()}\n"
lines = subprocess.check_output([reins, "can", "decode", "--db", dbc, "-"], input=log, text=True).splitlines()

compared = 0
for (frame, payload), line in zip(cases, lines, strict=True):
    ours, theirs = json.loads(line), frame.decode(payload)
    assert ours["name"] == frame.name and ours["signals"].keys() == theirs.keys(), (line, theirs.keys())
    for name, their in theirs.items():
        where = (frame.name, name, payload.hex(), line)
        assert math.isclose(ours["signals"][name], their.phys_value, rel_tol=1e-12, abs_tol=1e-12), where
        label = their.signal.values.get(their.raw_value)
        assert ours.get("labels", {}).get(name, "").strip() == (label or "").strip(), (label, where)
        compared += 1
print(compared)
