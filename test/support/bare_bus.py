"""A runtime with one CAN bus and no vehicle, for testing its links."""

from harness import BUILD, Peer, Reins, frames_in

PORT = 29536
EVERY_KIND = ["123#01AB", "00000123#01", "7FF#", "1FFFFFFF#0102030405060708", "123#R4", "00000123#R",
              "123##0AA", "00000456##1000102030405060708090A0B"]


class BareBus(Reins):
    """Its bus is named `can`, and is logged."""

    def __init__(self, case, *options, wait=True, **keys):
        self.log = case.folder / f"bus{len(case.programs)}.log"
        settings = {key if "." in key else f"can.can.{key}": value for key, value in keys.items()}
        settings.setdefault("can.can.log_file", self.log)
        super().__init__(case, self.write_config(case), settings, *options, wait=wait)

    @staticmethod
    def write_config(case):
        return case.write("bare.toml", f'plugin = "{BUILD}/test/plugins/can/no_vehicle.so"\n[can.can]\n')

    def carries(self, frames):
        """Waits until the bus has carried these frames, and checks that it has carried no other."""
        self.case.eventually(lambda: len(frames_in(self.log)) >= len(frames), frames[:10])
        self.case.assertEqual(frames_in(self.log), frames)


def log_of(case, frames):
    return case.write("played.log", "".join(f"(1.000000) can0 {frame}\n" for frame in frames))


def join(case, bus="can", port=PORT):
    """A socketcand client in raw mode."""
    client = Peer.connect(case, port)
    for request, answer in ("", "< hi >"), (f"< open {bus} >", "< ok >"), ("< rawmode >", "< ok >"):
        client.say(request)
        case.assertEqual(client.until(">"), answer)
    return client


def say_and_wait(client, text):
    """Returns once the server has handled `text`."""
    client.say(text + "< echo >")
    return client.until("< echo >")
