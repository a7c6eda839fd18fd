"""PyTorch's time for the call that `embedding latency` times, measured the same way."""

import statistics
import time
from collections.abc import Callable

import torch

CALLS = 10_000


def median_microseconds(call: Callable[[], object]) -> float:
    stream = torch.cuda.current_stream()
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        call()
        stream.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def main() -> None:
    volume = torch.rand(1000, 4, 4, dtype=torch.float64, device="cuda")
    index = torch.empty(4, 4, dtype=torch.int64, device="cuda")
    plain = median_microseconds(lambda: torch.argmin(volume, dim=0))
    reused = median_microseconds(lambda: torch.argmin(volume, dim=0, out=index))
    print(f"PyTorch {torch.__version__}: {plain:.1f} us, or {reused:.1f} us with out=")


if __name__ == "__main__":
    main()
