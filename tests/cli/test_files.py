"""Input and output files: odd ones, large ones, and what a failure leaves behind."""

import contextlib
import gzip
import lzma
import os
import pickle
import resource
import signal
import struct
import time
import unittest
from pathlib import Path

from program import ProgramTest, npy_bytes, npy_header, parse_npy

MEBIBYTE = 1 << 20
STAGING = {"SAMEFOLD_STAGING_MB": "4"}


class Files(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("m.npy", [3, 1, 4, 1, 5, 9], shape=(2, 3))

    def listing(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


class Inputs(Files):
    def test_big_endian(self):
        self.save("big.npy", [3, 1, 4, 1, 5, 9], ">f4", shape=(2, 3))
        self.assert_prints("reduce sum big.npy --axis 0", "4 6 13")

    def test_a_name_with_an_equals_sign(self):
        (self.folder / "m.npy").rename(self.folder / "t=3.npy")
        self.assert_prints("reduce sum ./t=3.npy", "23")

    def test_a_name_with_a_colon(self):
        for name in ["d:2", "float32:m.npy", "m.npz:a"]:
            self.save(name, [20, 3])
            self.assert_prints(f"reduce sum {name}", "23")

    def test_a_name_that_is_a_number_may_follow_the_axes(self):
        (self.folder / "m.npy").rename(self.folder / "1")
        self.assert_prints("reduce sum --axis 0 1", "4 6 13")

    def test_pipes(self):
        contents = npy_bytes([3, 1, 4, 1, 5, 9])
        for name in ["/dev/stdin", "-"]:
            self.assert_prints(f"reduce sum {name}", "23", piped=contents)
            self.assert_fails(f"reduce sum {name}", "truncated", piped=contents[:-1])

    def test_truncated_and_foreign(self):
        (self.folder / "cut.npy").write_bytes(npy_bytes(range(6))[:-1])
        self.assert_fails("reduce sum cut.npy", "cut.npy: is truncated")
        (self.folder / "table.csv").write_text("1,2,3\n" * 10)
        self.assert_fails("reduce sum table.csv", "table.csv: is not an .npy file")

    def test_other_formats_are_named_with_the_way_out(self):
        for contents, name, way_out in [
            (b"a,b\r\n1,2\r\n", "CSV", "numpy.loadtxt"),
            (b"7", "CSV", "numpy.loadtxt"),
            ("é;b\n1;2".encode("utf-8-sig"), "CSV", "numpy.loadtxt"),
            ("1\t2".encode("utf-16"), "CSV", "numpy.loadtxt"),
            (b"\x89HDF\r\n\x1a\n", "HDF5", "h5py"),
            (b"CDF\1\0\0\0\0", "NetCDF", "xarray"),
            (b"PAR1\x15\4", "Parquet", "read_parquet"),
            (b"MATLAB 5.0 MAT-file", "MATLAB", "loadmat"),
            (struct.pack("<Q", 64) + b'{"a":', "safetensors", "load_file"),
            (struct.pack("<Q", 0x280) + b'{"a":', "safetensors", "load_file"),
            (pickle.dumps([1.5]), "pickle", "torch.load"),
            (pickle.dumps([1.5], 2), "pickle", "torch.load"),
            (gzip.compress(npy_bytes([1])), "gzip", "gzip -dc"),
            (lzma.compress(npy_bytes([1])), "xz", "xz -dc"),
            (struct.pack("<3f", 1, 2, 3), "raw numbers", "numpy.fromfile"),
        ]:
            (self.folder / "data").write_bytes(contents)
            self.assertRegex(self.run_program("reduce sum data", 2)[1], f"{name}.*{way_out}")


class Outputs(Files):
    COMMAND = "reduce sum m.npy --axis 0 -o "
    RESULT = ("<f4", (3,), [4, 6, 13])

    def test_a_file_is_all_that_is_written(self):
        self.assertEqual(self.output(self.COMMAND + "out.npy", umask=0o027), "")
        self.assertEqual(self.load("out.npy"), self.RESULT)
        self.assertEqual(set(self.listing()), {"m.npy", "out.npy"})
        self.assertEqual((self.folder / "out.npy").stat().st_mode & 0o777, 0o640)

    def test_over_its_own_input(self):
        self.output(self.COMMAND + "m.npy")
        self.assertEqual(self.load("m.npy"), self.RESULT)

    def test_links_and_permissions_stay(self):
        (self.folder / "old.npy").touch(0o600)
        (self.folder / "link.npy").symlink_to("old.npy")
        self.output(self.COMMAND + "link.npy")
        self.assertEqual(self.load("old.npy"), self.RESULT)
        self.assertEqual((self.folder / "old.npy").stat().st_mode & 0o777, 0o600)

    def test_into_a_pipe(self):
        self.assertEqual(parse_npy(self.run_program(self.COMMAND + "/dev/stdout")[0]), self.RESULT)

    def test_to_standard_output(self):
        self.assertEqual(parse_npy(self.run_program(self.COMMAND + "-")[0]), self.RESULT)
        self.assertEqual(set(self.listing()), {"m.npy"})
        self.output(self.COMMAND + "./-")
        self.assertEqual(self.load("-"), self.RESULT)

    def test_not_to_a_terminal(self):
        ends = os.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        self.assert_fails(self.COMMAND + "-", "is a terminal", stdout=ends[1])

    def test_a_name_that_promises_another_format_is_refused(self):
        (self.folder / "out.csv").write_text("precious")
        before = self.listing()
        for name in ["out.csv", "out.TXT", "out.npz", "out.npz:a", "out.npy.gz", "out.h5"]:
            self.assert_fails(self.COMMAND + name, "writes only the .npy format")
        self.assertEqual(self.listing(), before)

    def test_an_unknown_extension_brings_a_warning(self):
        for name, warns in {"out.bin": True, "./out": False, ".out": False, "a.NPY": False}.items():
            self.assertEqual(".npy format" in self.run_program(self.COMMAND + name)[1], warns)
            self.assertEqual(self.load(name), self.RESULT)

    def test_bad_paths(self):
        self.assert_fails(self.COMMAND + "missing/out.npy", "missing/out.npy")
        self.assert_fails(self.COMMAND + ".", "directory")

    def test_a_full_standard_output_is_a_failure(self):
        with Path("/dev/full").open("w") as full:
            self.assert_fails("reduce sum m.npy", "standard output", status=1, stdout=full)
            self.assert_fails(self.COMMAND + "-", "standard output", status=1, stdout=full)

    def test_a_failed_run_changes_nothing(self):
        def leave_no_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (MEBIBYTE, MEBIBYTE))

        (self.folder / "out.npy").write_text("precious")
        before = self.listing()
        for name in ["out.npy", "new.npy"]:
            self.assert_fails(f"reduce sum m.npy --axis 5 -o {name}", "axis")
            self.assert_fails(f"reduce sum m.npy --dtype bool -o {name}", "bool")
            self.assert_fails(f"map x f32:1000000 -o {name}", "room", 1, preexec_fn=leave_no_room)
            self.assertEqual(self.listing(), before)

    def has_file_open(self, process):
        with contextlib.suppress(FileNotFoundError):
            links = Path(f"/proc/{process.pid}/fd").iterdir()
            return any(link.readlink().parent == self.folder.resolve() for link in links)
        return False

    def test_an_interrupted_run_changes_nothing(self):
        (self.folder / "out.npy").write_text("precious")
        endless = "reduce sum a=f32:4000000x1 b=f32:4000000 --map 'a * b'"
        # NVRTC takes SIGTERM for itself while it compiles, so the kernels are compiled first.
        self.output("explain " + endless)
        self.output("reduce sum f32:4000000")
        endless += " -o out.npy"
        before = self.listing()
        for number in [signal.SIGTERM, signal.SIGKILL]:
            with self.start(endless) as process:
                while process.poll() is None and not self.has_file_open(process):
                    time.sleep(0.01)
                process.send_signal(number)
                process.communicate()
            self.assertEqual(process.returncode, -number)
            self.assertEqual(self.listing(), before)


class LargeFiles(Files):
    def save_sparse(self, rows, fortran_order=False):
        """A MiB to a row: zeros, but for a 1 that starts each MiB of the file."""
        header = npy_header("<f4", (rows, MEBIBYTE // 4), fortran_order)
        with (self.folder / "large.npy").open("wb") as file:
            file.write(header)
            for row in range(rows):
                file.seek(len(header) + row * MEBIBYTE)
                file.write(struct.pack("<f", 1))
            file.truncate(len(header) + rows * MEBIBYTE)

    def peak_memory(self, command, expected):
        with self.start(command, env=STAGING) as process:
            self.assertEqual(process.stdout.read().decode(), expected, process.stderr.read())
            return os.wait4(process.pid, 0)[2].ru_maxrss * 1024

    def test_memory_does_not_grow_with_the_file(self):
        for fortran_order in [False, True]:
            peaks = {}
            # The first run of each size may compile, which takes memory of its own.
            for rows in [16, 16, 256, 256]:
                self.save_sparse(rows, fortran_order)
                peaks[rows] = self.peak_memory("reduce sum large.npy --order memory", f"{rows}\n")
            self.assertLess(peaks[256] - peaks[16], 64 * MEBIBYTE)

    def test_a_map_streams_into_a_file_of_the_same_order(self):
        for fortran_order in [False, True]:
            self.save_sparse(32, fortran_order)
            self.output("map x large.npy -o copy.npy", env=STAGING)
            files = self.listing()
            self.assertIn(f"'fortran_order': {fortran_order}".encode(), files["copy.npy"][:128])
            self.assertTrue(files["copy.npy"][128:] == files["large.npy"][128:])

    def test_scattered_reads_bring_a_suggestion(self):
        self.save_sparse(16, fortran_order=True)
        output, errors = self.run_program("reduce sum large.npy", env=STAGING)
        self.assertEqual(output, b"16\n")
        self.assertIn("--order memory", errors)
        straight = self.run_program("reduce sum large.npy --order memory", env=STAGING)
        self.assertEqual(straight, (b"16\n", ""))


if __name__ == "__main__":
    unittest.main()
