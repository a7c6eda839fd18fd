"""devices, check, explain and bench."""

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

    def test_a_driver_is_tried_once(self):
        env = {"SAMEFOLD_LOG": "1", "SAMEFOLD_CACHE_DIR": "", "SAMEFOLD_TRUST_DRIVER": ""}
        self.assertIn("kernel trial", self.run_program("devices", env=env)[1])
        self.assertTrue(self.chosen_device()["tried"])
        self.assertNotIn("kernel trial", self.run_program("devices", env={"SAMEFOLD_LOG": "1"})[1])

    def test_a_verdict_holds_only_for_the_options_it_was_reached_with(self):
        device = self.chosen_device()
        if "Portable Computing Language" not in device["driver"]:
            self.skipTest("only PoCL reads these options")
        env = {"POCL_EXTRA_BUILD_FLAGS": "-cl-fast-relaxed-math", "SAMEFOLD_BACKEND": device["id"]}
        output, errors = self.run_program("check --json", 1, env=env)
        self.assertIn("miscompiles", errors)
        self.assertEqual(self.chosen_device(), device)

        report = json.loads(output)
        self.assertEqual((report["device"], report["cases"]), (None, []))
        self.assertIn("miscompiles", report["error"])
        (refused,) = (each for each in report["unusable"] if each["id"] == device["id"])
        self.assertEqual((refused["driver"], refused["tried"]), (device["driver"], True))
        self.assertIn("miscompiles", refused["problem"])

    def test_reports_give_the_cause_of_a_trial_that_cannot_be_held(self):
        device = self.chosen_device()
        if "Portable Computing Language 3" not in device["driver"]:
            self.skipTest("another driver may not mind, or not start at all")
        (self.folder / "file").touch()
        env = {
            "SAMEFOLD_CACHE_DIR": "",
            "POCL_CACHE_DIR": str(self.folder / "file"),
            "SAMEFOLD_TRUST_DRIVER": "",
            "SAMEFOLD_BACKEND": device["id"],
        }
        cause = "cannot try its driver: PoCL cannot write"
        output, _ = self.run_program("devices", 1, env=env)
        self.assertIn(f"unavailable: {cause}", output.decode())

        report = json.loads(self.run_program("check --json", 1, env=env)[0])
        (failed,) = (each for each in report["unusable"] if each["id"] == device["id"])
        self.assertEqual((failed["driver"], failed["tried"]), (device["driver"], False))
        self.assertIn(cause, failed["problem"])

    def test_pocl_reads_its_header_only_for_a_kernel_that_needs_it(self):
        if "Portable Computing Language" not in self.chosen_device()["driver"]:
            self.skipTest("only PoCL is spared its header")
        self.save("v.npy", [4, 9])
        env = {"SAMEFOLD_LOG": "1", "SAMEFOLD_CACHE_DIR": ""}
        # The third hides its call, so it is found out only by a build that fails.
        for value, reads, fails in [("sqrt(x)", 0, 0), ("rint(x/2)", 1, 0), ("(rint)(x/2)", 1, 1)]:
            output, log = self.run_program(f"reduce min v.npy --map '{value}'", env=env)
            self.assertEqual(float(output), 2)
            self.assertEqual(log.count("needs all of PoCL's header"), reads)
            self.assertEqual("generated" in log, fails)

    def test_check_reports_each_case(self):
        output, lines = self.run_program("check --only 9,1,9 --json")
        report = json.loads(output)
        self.assertEqual(report["device"], self.chosen_device())
        self.assertEqual(report["totals"], {"matched": 2, "differed": 0, "skipped": 0, "failed": 0})
        first = {
            "number": 1,
            "command": "reduce sum f32:1000003",
            "result": "matched",
            "reason": "",
        }
        self.assertEqual(report["cases"][0], first)
        self.assertEqual([case["number"] for case in report["cases"]], [1, 9])
        self.assertIn("matched case 1, reduce sum f32:1000003\n", lines)
        last = self.output("check --only 1").splitlines()[-1]
        self.assertEqual(last, "1 of 1 cases gave the reference bits; 0 skipped, 0 failed")

    def test_check_refuses_a_bad_list(self):
        self.assert_fails("check --only 0", "there is no case 0")
        self.assert_fails("check --only 1,9999", "there is no case 9999")
        self.assert_fails("check --only first", "numbers of cases")
        self.assert_fails("check --only ''", "numbers of cases")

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
