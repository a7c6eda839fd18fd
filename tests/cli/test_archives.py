""".npz archives, written as numpy.savez and numpy.savez_compressed write them."""

import os
import struct
import unittest
import zipfile
from unittest import mock

from program import ProgramTest, npy_bytes, npy_header

HAS_LIBZIP = os.environ["SAMEFOLD_HAS_LIBZIP"] == "true"
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]
FIRST = npy_bytes([3, 1, 4, 1, 5, 9])
SECOND = npy_bytes([2, 7, 1, 8, 2, 8], ">f4")


class Archives(ProgramTest):
    def pack(self, members, method=zipfile.ZIP_STORED, name="a.npz"):
        with zipfile.ZipFile(self.folder / name, "w", method) as archive:
            for member, contents in members.items():
                with archive.open(member, "w", force_zip64=True) as file:
                    file.write(contents)
        return self.folder / name


@unittest.skipIf(HAS_LIBZIP, "this build has libzip")
class WithoutLibzip(Archives):
    def test_the_cause_is_named(self):
        self.pack({"a.npy": FIRST})
        for text in ["a.npz", "a.npz:a"]:
            self.assert_fails(f"reduce sum {text}", "built without libzip; unzip it")


@unittest.skipUnless(HAS_LIBZIP, "this build lacks libzip")
class WithLibzip(Archives):
    def test_the_only_array_needs_no_name(self):
        for method in METHODS:
            self.pack({"notes.txt": b"?", "arr_0.npy": FIRST, "__MACOSX/._a.npy": b"?"}, method)
            self.assert_prints("reduce sum a.npz", "23")

    def test_names(self):
        members = {"ab.npy": FIRST, "a.npy": SECOND, "a.npy.npy": FIRST, "é/t=1:2.npy": SECOND}
        self.pack(members, zipfile.ZIP_DEFLATED, "12:30.npz")
        for name, total in {"ab": 23, "a": 28, "a.npy": 28, "é/t=1:2": 28}.items():
            self.assert_prints(f"reduce sum v=12:30.npz:{name}", str(total))

    def test_several_arrays_of_one_archive(self):
        self.pack({"a.npy": FIRST, "b.npy": SECOND})
        self.assert_prints("reduce sum a=a.npz:a b=a.npz:b --map 'a * b'", "107")

    def test_the_names_are_listed(self):
        self.pack({"first.npy": FIRST, "second.npy": SECOND})
        self.assert_fails("reduce sum a.npz", "FILE.npz:NAME, with one of first, second")
        self.assert_fails("reduce sum a.npz:third", "no array 'third'; choose from first, second")
        self.pack({f"arr_{i}.npy": FIRST for i in range(103)})
        self.assert_fails("reduce sum a.npz", "arr_99 and 3 more")

    def test_zip64(self):
        # With this limit Python writes every size and offset as it would in a huge archive.
        with mock.patch("zipfile.ZIP64_LIMIT", 1):
            for method in METHODS:
                path = self.pack({"a.npy": FIRST, "b.npy": SECOND}, method)
                self.assertIn(b"PK\6\6", path.read_bytes())
                self.assert_prints("reduce sum a.npz:b", "28")

    def test_larger_than_the_staging_limit(self):
        row = struct.pack("<f", 1).ljust(1 << 20, b"\0")
        for method in METHODS:
            self.pack({"a.npy": npy_header("<f4", (16, 1 << 18)) + row * 16}, method)
            self.assert_prints("reduce sum a.npz", "16", env={"SAMEFOLD_STAGING_MB": "4"})

    def test_through_a_pipe(self):
        contents = self.pack({"a.npy": FIRST, "b.npy": SECOND}).read_bytes()
        self.assert_prints("reduce sum -:b", "28", piped=contents)

    def test_damage_is_found(self):
        long = npy_bytes(range(50000))
        for method in METHODS:
            for member in [FIRST, long]:
                path = self.pack({"a.npy": member}, method)
                whole = path.read_bytes()
                flipped = bytearray(whole)
                flipped[whole.rindex(b"PK\1\2") - 8] ^= 1
                for contents in [whole[:-30], flipped]:
                    path.write_bytes(contents)
                    self.assert_fails("reduce sum a.npz", "truncated or damaged")

    def test_other_contents_are_named(self):
        for members, words in [
            ({}, "holds no array"),
            ({"model/data.pkl": b"\x80\2"}, "PyTorch file; in Python, load the tensor"),
            ({"xl/workbook.xml": b"<"}, "Excel"),
            ({"table.csv": b"1,2"}, "no .npy file, but others such as 'table.csv'"),
            ({"a.npy": npy_header("|O", (1,))}, "Python objects"),
            ({"a.npy": FIRST[:-1]}, "truncated"),
            ({"a.npy": FIRST + bytes(1 << 20)}, "more than the 24 bytes"),
        ]:
            self.pack(members)
            self.assert_fails("reduce sum a.npz", words)


if __name__ == "__main__":
    unittest.main()
