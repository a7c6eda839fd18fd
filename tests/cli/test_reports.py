"""devices, explain and bench."""

import json
import math
import re
import unittest

from program import ProgramTest

CASES = """\
# A comment.
name\top\tdtype\tshape\taxes
whole\tsum\tf32\t40000\t0
by "column"\tsum\tf32\t400,64\t0
"""


class Reports(ProgramTest):
    def chosen_device(self):
        devices = [json.loads(line) for line in self.output("devices --json").splitlines()]
        (chosen,) = [device for device in devices if device["chosen"]]
        return chosen

    def test_devices(self):
        chosen = self.chosen_device()
        self.assertEqual(chosen["problem"], "")
        self.assertRegex(self.output("devices"), rf"\* {chosen['id']} +{re.escape(chosen['name'])}")
        kind = "GPU" if chosen["gpu"] else "CPU" if chosen["cpu"] else "Accelerator"
        self.assertRegex(self.output("devices"), rf"\* {chosen['id']} .*\n +{kind}, ")

    def test_devices_are_listed_when_none_is_chosen(self):
        output, errors = self.run_program("devices", 1, env={"SAMEFOLD_BACKEND": "opencl:99"})
        self.assertIn(self.chosen_device()["name"], output.decode())
        self.assertIn("opencl", errors)

    def test_explain_runs_nothing(self):
        command = "explain reduce sum f32:400x64 --axis 0 -o out.npy"
        plan = self.output(command)
        self.assertIn("bytes: 102400 read, 256 written", plan)
        self.assertRegex(plan, "(?i)scratch")
        self.assertNotIn("KERNEL", plan)
        self.assertIn("KERNEL", self.output(command + " --source"))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_explain_and_the_log_name_a_vendors_function(self):
        command = "explain map tan(x) x=f32:3"
        output, log = self.run_program(command, env={"SAMEFOLD_LOG": "1"})
        self.assertIn("tan is the vendor's function", output.decode())
        self.assertIn("tan is the vendor's function", log)

    def test_bench_a_file(self):
        self.save("v.npy", range(10000))
        row = json.loads(self.output("bench reduce sum v.npy --json"))
        self.assertEqual(row["name"], "reduce sum")
        self.assertTrue(40004 <= row["bytes"] <= 40032)
        rate = row["bytes"] / row["median_us"] / 1e3
        fraction = rate / row["ceiling_gb_per_s"]
        self.assertTrue(math.isclose(row["ceiling_fraction"], fraction, rel_tol=0.01))

    def test_bench_cases(self):
        (self.folder / "cases.tsv").write_text(CASES)
        output, summary = self.run_program("bench --cases cases.tsv --json")
        rows = {row["name"]: row for row in map(json.loads, output.splitlines())}
        self.assertEqual(list(rows), ["whole", 'by "column"'])
        length = 400 if self.chosen_device()["gpu"] else 100
        self.assertEqual(rows['by "column"']["bytes"], (length + 1) * 64 * 4)

        fractions = {name: row["ceiling_fraction"] for name, row in rows.items()}
        ((mean, worst),) = re.findall(r"geometric mean: ([\d.]+)%.*worst: (.*),", summary)
        self.assertAlmostEqual(float(mean), 100 * math.prod(fractions.values()) ** 0.5, delta=0.06)
        self.assertEqual(fractions[worst], min(fractions.values()))

    def test_bad_cases_are_refused_before_any_timing(self):
        for text, words in {
            CASES + "short\tsum\tf32\n": "line 5: a case needs 5 fields",
            CASES + "axis\tsum\tf32\t4,4\t2\n": "line 5: axis 2",
            CASES + "empty\tsum\tf32\t4,4\t\n": "line 5: the 'axes' cell is empty",
            CASES + "none\tsum\tf32\t4,4\t()\n": "line 5: the 'axes' cell lists no axis",
            "": "no case",
            "# Nothing.\n": "no case",
        }.items():
            (self.folder / "cases.tsv").write_text(text)
            self.assert_fails("bench --cases cases.tsv", words)


if __name__ == "__main__":
    unittest.main()
