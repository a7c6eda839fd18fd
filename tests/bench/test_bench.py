"""The benchmark's cases and its report, which need no device."""

import contextlib
import io
import json
import math
import sys
import tempfile
import unittest
import xml.etree.ElementTree
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

import cases
import report
import sweep
from case import TYPE_SIZES
from results import Results, plain_name


class Sweep(unittest.TestCase):
    def test_the_seed_decides_the_problems(self):
        self.assertEqual(list(sweep.draw(5)), list(sweep.draw(5)))
        self.assertFalse(set(sweep.draw(5)) & set(sweep.draw(6)))

    def test_a_cpu_takes_the_first_hundred(self):
        self.assertEqual(cases.select(["sweep"], True, 5), cases.select(["sweep"], False, 5)[:100])

    def test_targeted_problems_are_large_and_varied(self):
        drawn = cases.select(["sweep"], cpu=False)
        self.assertGreaterEqual(len(drawn), 300)
        self.assertEqual({len(case.shape) for case in drawn}, {1, 2, 3, 4, 5})
        self.assertEqual({case.type for case in drawn}, set(TYPE_SIZES))
        self.assertEqual(len({case.op for case in drawn}), 16)
        for sign in ("offset=", "=-", "order=memory"):
            self.assertGreater(sum(sign in case.words for case in drawn), 20)
        for case in drawn:
            self.assertGreaterEqual(math.prod(case.shape) * TYPE_SIZES[case.type], 256 << 20)
            if case.op in sweep.STATISTICS:
                self.assertIn(case.type, sweep.FLOATING)


def timed(peer, name, microseconds, **fields):
    record = {"record": "time", "suite": "workloads", "peer": peer, "case": name}
    facts = {"bytes": 10**9, "scratch": 0, "digest": 7} if peer.startswith("samefold") else {}
    return record | {"median_us": microseconds} | facts | fields


class Report(unittest.TestCase):
    def make(self, *records):
        run = {"record": "run", "device": "A <GPU>", "id": "cuda:0", "date": "", "compute_units": 1}
        run |= {"gpu": True, "seed": 7}
        ceilings = [{"record": "ceiling", "bytes_per_second": rate} for rate in (9e11, 1e12)]
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            raw = Path(folder, "results.jsonl")
            raw.write_text("\n".join(map(json.dumps, [run, *ceilings, *records])))
            status = report.write(raw)
            xml.etree.ElementTree.parse(raw.with_name("chart.svg"))
            return status, raw.with_name("report.md").read_text()

    def test_shares_speed_ups_and_losses(self):
        status, text = self.make(
            timed("samefold", "rows_square", 1000),
            timed("samefold", "cols_square", 4000),
            timed("torch", "rows_square", 8000, agrees=True),
            timed("torch", "cols_square", 2000, agrees=True),
            timed("cub", "rows_square", 1000, agrees=True),
        )
        self.assertEqual(status, 0)
        self.assertIn("| Samefold | 2 | 50.0% | 25.0% | 1.00 |", text)
        self.assertIn("| PyTorch | 2 | 25.0% | 12.5% | 2.00 |", text)
        self.assertIn("| Best peer on each case | 2 | 70.7% | 50.0% | 0.71 |", text)
        self.assertIn("best peer: cols_square (2.00 times the time of PyTorch).", text)
        self.assertNotIn("in turns", text)

    def test_shares_in_turns_leave_those_of_the_ceiling_alone(self):
        _, text = self.make(
            timed("samefold", "rows_square", 1000, share_in_turns=0.9),
            timed("samefold", "cols_square", 4000, share_in_turns=0.4),
            timed("openmp", "rows_square", 500, share_in_turns=0.6),
            timed("openmp", "cols_square", 9000, share_in_turns=0.5),
        )
        self.assertIn("| Samefold | 2 | 50.0% | 25.0% | 1.00 |", text)
        self.assertIn("| cols_square | 40.0% | 50.0% |", text)
        text = " ".join(text.split())
        self.assertIn("geometric mean is 60.0% and its worst 40.0%", text)
        self.assertIn("at most 1.25 times the time of OpenMP loop, on cols_square", text)

    def test_a_sweep_that_took_turns_is_reported_by_those_shares(self):
        _, text = self.make(
            timed("samefold", "rows_square", 1000),
            *(
                timed("samefold", str(i), 1000, suite="sweep", line=f"x{i}", share_in_turns=i / 50)
                for i in range(1, 22)
            ),
        )
        self.assertIn("| Share of the read, in turns | Cases |", text)
        self.assertIn("| Ordinary problems | 21 | 22.0% | 4.0% | 2.0% |", text)
        self.assertIn("| `x1` | 2.0% |", text)

    def test_every_kind_of_trouble_is_reported(self):
        failure = {"record": "failure", "peer": "jax", "error": "out of memory"}
        for record, words in (
            (timed("torch", "rows_square", 900, agrees=False), "900 (disagrees)"),
            (timed("samefold", "cols_square", 900, same_bits=False), "general schedule"),
            (timed("samefold-opencl", "rows_square", 900, digest=8), "other bits"),
            (failure, "out of memory"),
        ):
            status, text = self.make(timed("samefold", "rows_square", 1000), record)
            self.assertEqual(status, 1)
            self.assertIn(words, text)

    def test_times_from_an_earlier_run_are_marked(self):
        earlier = Results(report.ROOT / "bench/results/h100.jsonl")
        copied = earlier.others({"jax"})
        self.assertFalse({"samefold", "samefold-opencl", "jax"} & {r["peer"] for r in copied})
        _, text = self.make(timed("samefold", "rows_square", 1000), *copied)
        self.assertRegex(" ".join(text.split()), r"from an earlier run, on [-\d]+: CUB; PyTorch")


class Manual(unittest.TestCase):
    def test_its_figures_are_those_of_the_raw_results(self):
        stale = [path.name for path, text in report.manual().items() if path.read_text() != text]
        self.assertEqual(stale, [], "run bench/report.py")

    def test_devices_have_plain_names(self):
        for device, gpu, name in (
            ("NVIDIA H100 80GB HBM3", True, "NVIDIA H100"),
            ("pthread-skylake-avx512-AMD EPYC", False, "AMD EPYC, 2 cores"),
            ("cpu-haswell-Intel(R) Xeon(R) Processor @ 2.60GHz", False, "Intel Xeon, 2 cores"),
        ):
            self.assertEqual(plain_name({"device": device, "gpu": gpu, "compute_units": 2}), name)


if __name__ == "__main__":
    unittest.main()
