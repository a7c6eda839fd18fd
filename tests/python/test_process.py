"""The package within a process: importing, devices, threads, signals, forks and the command."""

import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import samefold as sf
from support import X, assert_same_bits, normal, pairwise_sum, run_python


def test_importing_loads_no_framework_and_no_driver():
    found = run_python("""
        import sys, samefold
        maps = open("/proc/self/maps").read()
        print([name for name in ("torch", "cupy", "jax", "dask", "xarray") if name in sys.modules],
              [name for name in ("libcuda", "libnvrtc", "libOpenCL", "libpocl") if name in maps])
    """)
    assert found == "[] []"


def test_choosing_a_device():
    usable = [device for device in sf.devices() if not device.problem]
    assert usable
    for device in usable:
        with sf.device(device):
            assert_same_bits(sf.sum(X, 0), pairwise_sum(X))


@pytest.mark.parametrize(
    ("name", "error"), [("opencl:99", RuntimeError), ("abacus", ValueError), (0, TypeError)]
)
def test_a_bad_device_is_refused_and_not_kept(name, error):
    with pytest.raises(error, match=str(name).removeprefix("opencl:")), sf.device(name):
        pytest.fail("the block ran")
    assert_same_bits(sf.sum(X, 0), pairwise_sum(X))


def test_with_no_driver_the_error_says_what_to_install(tmp_path):
    program = """
        import samefold
        try:
            samefold.sum([1.0])
        except RuntimeError as error:
            print(error)
    """
    hidden = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": ""}
    message = run_python(program, SAMEFOLD_BACKEND="auto", **hidden)
    assert "pocl-opencl-icd" in message
    assert "NVIDIA driver" in message


def test_nvrtc_is_loaded_from_nvidias_wheel():
    pytest.importorskip("nvidia.cu13")
    found = run_python("""
        import ctypes, samefold
        samefold.devices()
        ctypes.CDLL("libnvrtc.so.13")
        print(*{line.split()[-1] for line in open("/proc/self/maps") if "libnvrtc.so" in line})
    """)
    assert Path(found).parts[-4:] == ("nvidia", "cu13", "lib", "libnvrtc.so.13")


def test_threads():
    inputs = [normal(100 + seed, 5, seed=seed) for seed in range(64)]
    with ThreadPoolExecutor(8) as pool:
        for x, found in zip(inputs, pool.map(lambda x: sf.sum(x, 0), inputs), strict=True):
            assert_same_bits(found, pairwise_sum(x))


def test_other_threads_run_during_a_call():
    ticks, done = [], threading.Event()

    def tick():
        while not done.wait(0.001):
            ticks.append(time.perf_counter())

    thread = threading.Thread(target=tick)
    thread.start()
    start = time.perf_counter()
    sf.reduce("sum", f"index0 % {time.time_ns() % 10**9}", shape=(1000,))  # Never cached.
    end = time.perf_counter()
    done.set()
    thread.join()
    assert np.diff([start, *(t for t in ticks if start < t < end), end]).max() < (end - start) / 2


def test_ctrl_c_stops_a_streamed_call(tmp_path):
    program = f"""
        import os, signal, threading, time, numpy as np, samefold as sf
        signal.signal(signal.SIGINT, signal.default_int_handler)
        x = np.memmap("{tmp_path}/sparse", "u1", "w+", shape=1 << 38)
        sf.sum(x[: 1 << 22])
        threading.Timer(1.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.monotonic()
        try:
            sf.sum(x)
        except KeyboardInterrupt:
            print(time.monotonic() - start < 10, sf.sum(x[: 1 << 22]))
    """
    assert run_python(program, SAMEFOLD_STAGING_MB="1") == "True 0"


def test_a_forked_child_gets_a_clear_error():
    message = run_python("""
        import os, numpy as np, samefold as sf
        x = np.ones((12, 5), "f4")
        sf.sum(x, 0)
        if os.fork() == 0:
            try:
                sf.sum(x, 0)
            except RuntimeError as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()
        assert sf.sum(x, 0)[0] == 12
    """)
    assert "fork" in message


def test_the_command(tmp_path):
    command = shutil.which("samefold", path=Path(sys.executable).parent) or "samefold"
    np.save(tmp_path / "x.npy", X)
    arguments = ["reduce", "sum", "x.npy", "--axis", "0", "-o", "sums.npy"]
    subprocess.run([command, *arguments], cwd=tmp_path, check=True)
    assert_same_bits(np.load(tmp_path / "sums.npy"), pairwise_sum(X))
    assert sf.__version__ in subprocess.check_output([command, "--version"], text=True)
