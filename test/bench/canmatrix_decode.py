"""canmatrix_decode.py DBC LOG: what `reins can decode` does, with canmatrix."""

import json
import sys

import canmatrix.formats

database = canmatrix.formats.loadp_flat(sys.argv[1])
frames = {(frame.arbitration_id.id, frame.arbitration_id.extended): frame for frame in database.frames}
with open(sys.argv[2]) as log:
    for stamp, bus, text in map(str.split, log):
        number, payload = text.split("#")
        frame = frames[int(number, 16), len(number) == 8]
        decoded = frame.decode(bytes.fromhex(payload))
        signals = {name: float(each.phys_value) for name, each in decoded.items()}
        print(json.dumps({"t": float(stamp[1:-1]), "bus": bus, "name": frame.name, "signals": signals}))
