"""Work on a GPU is ordered on the caller's stream, copies nothing, and does not wait."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import samefold as sf
from support import KINDS, assert_same_bits, normal, pairwise_sum

torch = pytest.importorskip("torch")
st = pytest.importorskip("samefold.torch")
pytestmark = pytest.mark.gpu

CALLS = 10_000
SOURCES = normal(7, 20_000, 5)
SUMS = np.stack([pairwise_sum(source) for source in SOURCES])


def alternate(streams, sources, reduce):
    """Each input is freed while its work is in flight, and its memory is at once overwritten."""
    results = []
    for call in range(CALLS):
        with streams[call % 2]:
            results.append(reduce(sources[call % len(SUMS)] * 1))
            sources[0] * np.nan
    return results


@pytest.mark.parametrize(
    "reduce",
    [lambda x: sf.sum(x, 0), lambda x: sf.reduce("sum", x=x, axis=0)],
    ids=["short", "general"],
)
def test_two_pytorch_streams(reduce):
    sources = torch.tensor(SOURCES, device="cuda")
    torch.cuda.synchronize()
    results = alternate([torch.cuda.stream(torch.cuda.Stream()) for _ in range(2)], sources, reduce)
    torch.cuda.synchronize()
    assert_same_bits(torch.stack(results), np.resize(SUMS, (CALLS, 5)))


def test_two_cupy_streams():
    cupy = pytest.importorskip("cupy")
    sources = cupy.asarray(SOURCES)
    cupy.cuda.Device().synchronize()
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
    results = alternate(streams, sources, lambda x: sf.sum(x, 0))
    cupy.cuda.Device().synchronize()
    assert_same_bits(cupy.concatenate(results).reshape(CALLS, 5), np.resize(SUMS, (CALLS, 5)))


def test_threads_with_streams_of_their_own():
    def work(source):
        with torch.cuda.stream(torch.cuda.Stream()):
            x = torch.tensor(source, device="cuda")
            return torch.stack([sf.sum(x * 1, 0) for _ in range(200)]).cpu()

    with ThreadPoolExecutor(len(SOURCES)) as pool:
        for found, expected in zip(pool.map(work, SOURCES), SUMS, strict=True):
            assert_same_bits(found, np.tile(expected, (200, 1)))


@pytest.mark.parametrize("kind", ["torch", "cupy", "jax"])
def test_a_call_does_not_wait(kind):
    pytest.importorskip(kind)
    x = KINDS[f"{kind}-cuda"](np.ones(1 << 20, "f4"))
    body = "f32 y = x; for (int i = 0; i < 1000000; i++) y = y * x + 0;"
    sf.synchronize(sf.reduce("sum", "y", body=body, x=x))  # Compiles.
    start = time.perf_counter()
    total = sf.reduce("sum", "y", body=body, x=x)
    returned = time.perf_counter()
    sf.synchronize(total)
    assert returned - start < (time.perf_counter() - start) / 2
    assert float(total) == 1 << 20


def test_a_strided_tensor_is_not_copied():
    x = torch.ones(4096, 4096, device="cuda")[::2].T
    gc.collect()  # Or earlier tests' tensors could be freed in between.
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    sums, totals = sf.sum(x, 0), sf.reduce("sum", x=x, axis=0)
    assert torch.cuda.max_memory_allocated() - before == sums.nbytes + totals.nbytes
    assert (sums == 4096).all()


def test_a_cuda_graph_replays_both_passes():
    x = torch.tensor(SOURCES[0], device="cuda", requires_grad=True)
    keys = torch.arange(len(x), device="cuda") % 9

    def step():
        means = st.group_reduce(x, keys, "mean", size=9)
        return sf.sum(x.detach(), 0), means.detach(), *torch.autograd.grad(st.var(means), x)

    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = step()
    for source in SOURCES[1:3]:
        x.data.copy_(torch.tensor(source))
        graph.replay()
        for found, expected in zip(captured, step(), strict=True):
            assert_same_bits(found, expected)


def test_compile_with_cuda_graphs():
    compiled = torch.compile(lambda x: st.sum(2 * x, 0), mode="reduce-overhead", fullgraph=True)
    for source, expected in zip(SOURCES, SUMS, strict=True):
        assert_same_bits(compiled(torch.tensor(source, device="cuda")), 2 * expected)
