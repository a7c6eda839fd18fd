"""The parts of scripts/portability that need no other compiler or driver."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from compile import Memo, Usage

ROOT = Path(__file__).resolve().parents[2]


def packages_in(script):
    lists = re.findall(r"^install_packages (.*)", script.replace("\\\n", ""), flags=re.MULTILINE)
    return set(" ".join(lists).split())


class Scripts(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_a_kernel_is_measured_again_only_with_another_compiler(self):
        calls = []

        def compiler(target, options, source):
            calls.append(source)
            return Usage(len(calls), 0, 0, 0)

        def registers(version):
            program = self.folder / "compiler"
            program.write_text(version)
            memo = Memo(compiler, [program], self.folder / "kept")
            return memo.measure("gfx90a", [], Path(__file__)).registers

        self.assertEqual([registers(version) for version in "1121"], [1, 1, 2, 1])

    @unittest.skipUnless(shutil.which("apt-get"), "apt is missing")
    def test_the_mirror_is_found_whatever_apt_calls_the_release(self):
        sources, settings = self.folder / "sources.list", self.folder / "apt.conf"
        (self.folder / "apt.conf.d").mkdir()
        settings.write_text(f'Dir::Etc "{self.folder}"; Dir::Cache "{self.folder}";')
        for name in "bookworm", "stable", "oldstable":
            sources.write_text(
                f"deb file:/other {name}-security main\ndeb file:/mirror {name} main"
            )
            found = subprocess.check_output(
                ["bash", "-euo", "pipefail", "-c", "source scripts/setup.sh; debian_mirror"],
                cwd=ROOT,
                env=os.environ | {"APT_CONFIG": str(settings)},
            )
            self.assertEqual(found, b"file:/mirror/\n")

    def test_ci_installs_the_cross_compilers_before_its_stages_run_side_by_side(self):
        needed = set()
        for target in (ROOT / ".ci/stages/portability.sh").read_text().split("--quick")[1].split():
            script = (ROOT / f"scripts/portability.d/{target}.sh").read_text()
            needed |= packages_in(script.partition("if $QUICK; then exit")[0])
        self.assertIn("musl-tools", needed)
        self.assertLessEqual(needed, packages_in((ROOT / ".ci/packages.sh").read_text()))


if __name__ == "__main__":
    unittest.main()
