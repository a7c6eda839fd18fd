#!/usr/bin/env python3
"""Compiles a recorded GPU's kernels with its maker's compiler, and reports what they use.

It fails if one does not compile, or takes more local memory than the GPU has. A spill is only
listed. FOLDER/TARGET.tsv gets a line for every kernel, whose text stays in FOLDER/TARGET/.
"""

import argparse
import ctypes
import hashlib
import inspect
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

SAMPLE_SIZE = 6


class Usage(NamedTuple):
    registers: int  # Of 32 bits, for each lane.
    spilled: int  # Bytes for each lane, which did not fit in its registers.
    private: int  # Bytes of memory for each lane: spills, and arrays that are indexed at run time.
    local: int  # Bytes for each group.


class Kernel(NamedTuple):
    path: Path
    schedule: str
    problem: str

    @property
    def is_forced(self) -> bool:
        """The planner would not choose it on this GPU."""
        return "schedule=" in self.problem


class RefusedError(Exception):
    """Holds a compiler's log."""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RefusedError(done.stdout + done.stderr)
    return done.stdout


def figure(pattern: str, report: str, default: int | None = None) -> int:
    """The largest number that the pattern's group matches. Without a default there must be one."""
    found = [int(number) for number in re.findall(pattern, report)]
    if not found and default is None:
        raise RefusedError(f"the compiler's report has no '{pattern}'")
    return max(found, default=default or 0)


# ---- The compilers ----


def amd(target: str, options: list[str], source: Path) -> Usage:
    """Clang, with ROCm's device libraries. Scalar registers spill into vector ones, not memory."""
    libraries = "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
    clang = ["clang-15", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", libraries, "-O3"]
    report = run(*clang, *options, "-S", "-o", "-", "-x", "cl", source)
    return Usage(
        registers=figure(r"\.vgpr_count: +(\d+)", report),
        spilled=4 * figure(r"\.vgpr_spill_count: +(\d+)", report),
        private=figure(r"\.private_segment_fixed_size: +(\d+)", report),
        local=figure(r"\.group_segment_fixed_size: +(\d+)", report),
    )


def intel(target: str, options: list[str], source: Path) -> Usage:
    """ocloc. It reports for a thread, which has 8, 16 or 32 lanes and always all its registers."""
    with tempfile.TemporaryDirectory() as folder:
        dump = ["env", "IGC_ShaderDumpEnable=1", f"IGC_DumpToCustomDir={folder}/"]
        ocloc = ["ocloc", "compile", "-device", target, "--format", "zebin", "-out_dir", folder]
        run(*dump, *ocloc, "-options", " ".join(options), "-file", source)
        (binary,) = Path(folder).glob("*.bin")
        # A table of symbols may be described too, as if it were a kernel.
        entries = re.split(r"- name: +", binary.read_text("latin-1"))
        (report,) = (e for e in entries if "simd_size" in e and not e.startswith("Intel_Symbol"))
        lanes = figure(r"simd_size: +(\d+)", report)
        # Only the assembly tells spills from other private memory. A retry lists it again.
        listings = sorted(Path(folder).glob(f"*_simd{lanes}_*.asm"), key=os.path.getmtime)
        listings = [each for each in listings if "Symbol_Table" not in each.name]
        if not listings:
            raise RefusedError(f"ocloc listed no assembly for {lanes} lanes")
        assembly = listings[-1].read_text()
    spilled = figure(r"//\.spill size (\d+)", assembly, 0)
    return Usage(
        registers=figure(r"grf_count: +(\d+)", report) * 8 // lanes,
        spilled=spilled // lanes,
        private=(spilled + figure(r"//\.private memory size (\d+)", assembly, 0)) // lanes,
        local=figure(r"slm_size: +(\d+)", report, 0),
    )


def nvidia(target: str, options: list[str], source: Path) -> Usage:
    """The release of NVRTC that NVRTC names. It counts the bytes that spilling stores."""
    nvrtc = ctypes.CDLL(os.environ["NVRTC"])
    words = [f"--gpu-architecture={target}", "--ptxas-options=-v", *options]
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.read_bytes(), b"kernel", 0, None, None)
    arguments = (ctypes.c_char_p * len(words))(*map(str.encode, words))
    status = nvrtc.nvrtcCompileProgram(program, len(words), arguments)
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value + 1)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    report = log.value.decode()
    if status != 0:
        raise RefusedError(report)
    return Usage(
        registers=figure(r"Used (\d+) registers", report),
        spilled=figure(r"(\d+) bytes spill stores", report),
        private=figure(r"(\d+) bytes stack frame", report),
        local=figure(r"(\d+) bytes smem", report, 0),
    )


Compiler = Callable[[str, list[str], Path], Usage]
COMPILERS: dict[str, Compiler] = {"amd": amd, "intel": intel, "nvidia": nvidia}


# ---- One GPU ----


def write_kernels(writer: Path, target: str, folder: Path) -> list[Kernel]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    run(writer, target, folder)
    lines = (folder / "index").read_text().splitlines()
    return [Kernel(folder / f"{i}.txt", *line.split("\t")) for i, line in enumerate(lines)]


def take_sample(kernels: list[Kernel]) -> list[Kernel]:
    """The first kernel of a few schedules, spread over those that the planner chooses."""
    firsts = [*{each.schedule: each for each in reversed(kernels) if not each.is_forced}.values()]
    return [firsts[i * len(firsts) // SAMPLE_SIZE] for i in range(SAMPLE_SIZE)]


def summarise(label: str, usages: dict[Kernel, Usage]) -> None:
    if not usages:
        return
    most = Usage(*map(max, zip(*usages.values(), strict=True)))
    spills = {kernel: usage.spilled for kernel, usage in usages.items() if usage.spilled}
    print(
        f"{label}: {len(usages)} kernels, with at most {most.registers} registers, "
        f"{most.private} bytes of private memory and {most.local} of local; {len(spills)} spill"
    )
    for kernel, size in spills.items():
        print(f"  {size:6} bytes in {kernel.path.name}, {kernel.schedule} of {kernel.problem}")


class Memo:
    """What kernels used in earlier runs. It holds until they or the compiler change."""

    def __init__(self, compiler: Compiler, files: list[Path], folder: Path):
        self.compiler = compiler
        self.folder = folder
        self.version = hashlib.sha256(inspect.getsource(compiler).encode())
        for file in files:
            self.version.update(file.read_bytes())

    def measure(self, target: str, options: list[str], source: Path) -> Usage:
        key = self.version.copy()
        key.update(repr([target, options]).encode() + source.read_bytes())
        kept = self.folder / key.hexdigest()
        if not kept.exists():
            self.folder.mkdir(exist_ok=True)
            kept.write_text(" ".join(map(str, self.compiler(target, options, source))))
        return Usage(*map(int, kept.read_text().split()))


def check(memo: Memo, target: str, kernels: list[Kernel], folder: Path) -> bool:
    local_limit, *options = (folder / target / "device").read_text().split()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        futures = {each: pool.submit(memo.measure, target, options, each.path) for each in kernels}
    usages, faults = {}, {}
    for kernel, future in futures.items():
        try:
            usages[kernel] = future.result()
        except RefusedError as error:
            faults[kernel] = str(error)
    for kernel, usage in usages.items():
        if usage.local > int(local_limit):
            faults[kernel] = f"it takes {usage.local} bytes of local memory, of {local_limit}"

    rows: list[tuple[str, ...]] = [("kernel", "schedule", "problem", *Usage._fields)]
    rows += [(k.path.name, k.schedule, k.problem, *map(str, used)) for k, used in usages.items()]
    (folder / f"{target}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    for forced, label in [(False, "as planned"), (True, "forced")]:
        summarise(f"{target}, {label}", {k: u for k, u in usages.items() if k.is_forced == forced})
    for kernel, fault in faults.items():
        print(f"FAILED {kernel.path}, {kernel.schedule} of {kernel.problem}:\n{fault}")
    sys.stdout.flush()
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", action="store_true", help=f"only {SAMPLE_SIZE} kernels each")
    parser.add_argument("writer", type=Path, help="the program write_kernels")
    parser.add_argument("folder", type=Path)
    parser.add_argument("maker", choices=COMPILERS)
    parser.add_argument("targets", nargs="+", metavar="target", help="such as gfx90a or sm_120")
    parser.add_argument("--files", nargs="+", type=Path, required=True, help="the compiler's own")
    given = parser.parse_args()
    memo = Memo(COMPILERS[given.maker], given.files, given.folder / "measured")
    passed = True
    for target in given.targets:
        try:
            kernels = write_kernels(given.writer, target, given.folder / target)
        except RefusedError as error:
            sys.exit(str(error))
        chosen = take_sample(kernels) if given.sample else kernels
        passed &= check(memo, target, chosen, given.folder)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
