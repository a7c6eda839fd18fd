"""An input that another program changes during a run."""

import os
import unittest

from program import ProgramTest, npy_bytes, npy_header

COUNT = 1 << 22
HEADER = npy_header("<f4", (COUNT,))
SIZE = len(HEADER) + 4 * COUNT
OPERANDS = "sum data.npy y=gate --map 'x * y'"


class Changes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.data = self.folder / "data.npy"
        os.mkfifo(self.folder / "gate")
        (self.folder / "out.npy").write_text("precious")

    def run_with(self, change, command, status=1, env=None):
        """Inputs are opened in turn, so the program has mapped data.npy when it opens the gate."""
        self.data.write_bytes(HEADER)
        os.truncate(self.data, SIZE)
        os.utime(self.data, (1, 1))
        with self.start(command, env) as process:
            with (self.folder / "gate").open("wb") as gate:
                change()
                gate.write(npy_bytes([1]))
            output, errors = process.communicate()
        self.assertEqual(process.returncode, status, errors)
        names = {path.name for path in self.folder.iterdir()}
        self.assertEqual(names, {"data.npy", "gate", "out.npy"})
        self.assertEqual((self.folder / "out.npy").read_text(), "precious")
        return output.decode(), errors.decode()

    def assert_noticed(self, change, word, command, env=None):
        output, errors = self.run_with(change, command, env=env)
        self.assertRegex(errors, f"^samefold: data.npy: {word} while it was being read.*\n$")
        return output

    def halve(self):
        os.truncate(self.data, SIZE // 2)

    def test_shrinking(self):
        for staging in ["4", "256"]:
            for option in ["", "-o out.npy", "-o new.npy", "-o -"]:
                command = f"reduce {OPERANDS} {option}"
                env = {"SAMEFOLD_STAGING_MB": staging}
                self.assertFalse(self.assert_noticed(self.halve, "shrank", command, env))

    def test_many_threads_meet_the_gap_at_once(self):
        env = {"POCL_MAX_PTHREAD_COUNT": "32"}
        for _ in range(10):
            self.assert_noticed(
                lambda: os.truncate(self.data, 0), "shrank", f"reduce {OPERANDS}", env
            )

    def test_shrinking_under_bench(self):
        self.assert_noticed(self.halve, "shrank", f"bench reduce {OPERANDS}")

    def test_shrinking_within_the_last_page(self):
        command = f"reduce {OPERANDS} -o out.npy"
        self.assert_noticed(lambda: os.truncate(self.data, SIZE - 4), "shrank", command)

    def test_being_saved_again(self):
        def save():
            self.data.write_bytes(HEADER + bytes(4 * COUNT))

        self.assertFalse(self.assert_noticed(save, "changed", f"reduce {OPERANDS}"))

    def test_being_replaced_does_no_harm(self):
        def replace():
            self.save("new.npy", [5])
            (self.folder / "new.npy").replace(self.data)

        self.assertEqual(self.run_with(replace, f"reduce {OPERANDS}", 0), ("0\n", ""))


if __name__ == "__main__":
    unittest.main()
