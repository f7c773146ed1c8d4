"""A plugin's callbacks that block or throw, in real time."""

import json
import signal

import harness
from harness import BUILD, PATIENT_MINI, REINS, Program, Reins, frames_in

HANG = 'duration_s = 500\n[[fault]]\nkind = "hang"\nactor = "sealing"\nat_s = 1'


class Seal(harness.Case):
    def configure(self):
        self.log = self.folder / "extra.log"
        return self.write("sealed.toml", f"""
            extends = "ovcs_mini_sim"
            plugin = "{BUILD}/test/seal/mini_with_seals.so"
            can.extra.log_file = "{self.log}"
        """)

    def start(self, *options):
        self.vehicle = Reins(self, self.configure(), PATIENT_MINI | {"runtime.hang_limit_s": 1}, *options)
        self.eventually(lambda: self.sent("100"), "a sealed frame")

    def sent(self, identifier):
        """The speed and the count of each such frame."""
        return [tuple(bytes.fromhex(frame[4:])) for frame in frames_in(self.log) if frame[:3] == identifier]

    def ctl(self, *words):
        done = self.vehicle.ctl(*words)
        self.assertEqual(done.returncode, 0, done)
        return json.loads(done.stdout)

    def await_more(self, identifier):
        before = len(self.sent(identifier))
        self.eventually(lambda: len(self.sent(identifier)) > before + 20, f"more of {identifier}")

    def await_hung(self, name):
        why = self.eventually(lambda: f"{name} is hung" in (why := self.ctl("why"))["text"] and why, name)
        self.assertEqual(why["obstacles"][0]["name"], "hung")
        self.eventually(lambda: "latched" in [each["name"] for each in self.ctl("why")["obstacles"]
                                              if "is hung" in each["text"] + each["remedy"]], "a stop")
        self.ctl("stop")
        self.assertIn("is hung", self.vehicle.reenable().stdout)
        self.assertEqual(self.ctl("status")["state"]["supervisor"]["decision"], "stop")

    def assert_counts_on(self, frames):
        self.assertEqual([count for _, count in frames], [index % 256 for index in range(len(frames))])

    def test_the_fallback_is_sealed_while_its_actor_hangs(self):
        self.start("--play", self.write("hang.toml", HANG))
        self.eventually(lambda: [speed for speed, _ in self.sent("100")][-5:] == [0] * 5, "the fallback")
        self.assert_counts_on(self.sent("100"))

    def test_the_count_runs_on_through_a_swap(self):
        self.start()
        self.eventually(lambda: self.vehicle.ctl("swap").returncode == 0, "a swap")
        self.await_more("100")
        self.assert_counts_on(self.sent("100"))

    def test_the_last_words_are_sealed(self):
        self.start()
        self.await_more("100")
        self.vehicle.process.send_signal(signal.SIGQUIT)
        self.vehicle.wait()
        speed, count = self.sent("100")[-1]
        self.assertEqual(speed, 0)
        self.assertGreater(count, 20)

    def test_only_its_frames_cease_and_none_goes_out_late(self):
        self.start()
        for speed, manner in [(2, "blocks"), (3, "throws")]:
            self.ctl("can-seal", manner)
            self.await_hung("sealing's seal of 100")
            self.ctl("speed", str(speed))
            self.await_more("101")
            before = len(self.sent("100"))
            self.await_more("101")
            self.assertEqual(len(self.sent("100")), before)
            self.assertIn("is hung", self.vehicle.ctl("swap").stdout)

            self.ctl("can-seal", "works")
            self.await_more("100")
            self.assertEqual({each for each, _ in self.sent("100")[before:]}, {speed})
            self.assert_counts_on(self.sent("100"))
            self.eventually(lambda: self.vehicle.ctl("reenable").returncode == 0, "a re-enable")

    def test_whatever_blocks_the_bus_the_console_and_the_exit_go_on(self):
        for verb, name in [("can-seal", "sealing's seal of 100"), ("ros-seal", "sealing's seal of /sealed"),
                           ("explain", "sealing")]:
            with self.subTest(verb):
                self.start()
                self.ctl(verb, "blocks")
                self.await_hung(name)
                self.await_more("101")
                self.vehicle.process.terminate()
                self.assertEqual(self.vehicle.wait(), 0)
                self.assertEqual(self.sent("101")[-1], (0, 0))
                self.log.unlink()

    def test_a_ros_seal_that_throws_latches_and_leaves_the_transport_running(self):
        self.start()
        self.ctl("ros-seal", "throws")
        self.eventually(lambda: "seal of /sealed threw" in self.ctl("why")["text"], "a stop")
        self.await_more("101")
        self.assertEqual(self.ctl("inspect", "ros")["restarts"], 0)

    def test_in_virtual_time_it_seals_at_once_and_a_throw_latches(self):
        scenario = self.write("scenario.toml", f"""
            config = "{self.configure()}"
            duration_s = 2
            send = [{{ ctl = "can-seal throws", at_s = 1 }}]
            expect = [{{ bus = "extra", frame = "100#0117", at_s = 0.49 }},
                      {{ bus = "extra", absent = "100", at_s = 1.1, until_s = 2 }},
                      {{ bus = "extra", frame = "101#0100", at_s = 2 }},
                      {{ actor = "supervisor", event = "latched", at_s = 1, until_s = 1.1 }}]
        """)
        run = Program(self, REINS, "sim", scenario)
        self.assertEqual(run.wait(), 0, run.output())


if __name__ == "__main__":
    harness.main()
