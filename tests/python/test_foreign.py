"""Arrays of libraries that the package does not know, through DLPack and the CUDA interface."""

from types import SimpleNamespace

import numpy as np
import pytest
import samefold as sf
from support import X, assert_same_bits, pairwise_sum


class Producer:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class EarlyProducer(Producer):
    def __dlpack__(self, stream=None):  # type: ignore[override]
        return self.array.__dlpack__(stream=stream)


class StandardProducer(Producer):
    device = "cpu"

    def __array_namespace__(self):
        return SimpleNamespace(asarray=lambda array, device: StandardProducer(array))


class MetalProducer(Producer):
    def __dlpack_device__(self):
        return 8, 0


def cuda_interface(array, **changes):
    return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__ | changes)


def test_dlpack_of_a_read_only_reversed_view():
    assert_same_bits(sf.sum(Producer(X[::-1]), 0), pairwise_sum(X[::-1]))


def test_dlpack_before_version_1():
    assert_same_bits(sf.sum(EarlyProducer(X.copy()), 0), pairwise_sum(X))


def test_the_array_apis_namespace_makes_the_result():
    found = sf.sum(StandardProducer(X), 0)
    assert isinstance(found, StandardProducer)
    assert_same_bits(found.array, pairwise_sum(X))


def test_a_weight_is_placed_along_its_axis():
    found = sf.rms_norm(Producer(X[:5]), Producer(X[0]), axis=0)
    assert_same_bits(found, sf.rms_norm(X[:5], X[0], axis=0))


def test_out():
    out = Producer(np.empty(5, "f4"))
    assert sf.sum(X, 0, out=out) is out
    assert_same_bits(out.array, pairwise_sum(X))
    with pytest.raises(ValueError, match="read-only"):
        sf.sum(X, 0, out=Producer(X[0]))
    with pytest.raises(ValueError, match="the result's type"):
        sf.max(X, 0, out=Producer(np.empty(5)))


def test_other_devices_are_refused():
    with pytest.raises(TypeError, match="device type 8"):
        sf.sum(MetalProducer(X))


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"mask": True}, "no mask"), ({"typestr": ">f4"}, "byte order"), ({"strides": (6,)}, "whole")],
)
def test_a_cuda_interface_that_cannot_be_read(changes, words):
    plain = {"shape": (3,), "typestr": "<f4", "data": (0, False), "version": 3}
    with pytest.raises(TypeError, match=words):
        sf.sum(SimpleNamespace(__cuda_array_interface__=plain | changes))


@pytest.mark.gpu
@pytest.mark.parametrize("wrap", [Producer, cuda_interface])
def test_cuda_arrays_are_read_after_their_streams_work(wrap):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        x, out = cupy.zeros((1 << 24, 5), "f4"), cupy.empty(5, "f4")
        sf.sum(wrap(x), 0)  # Compiles.
        for _ in range(64):
            x += 1
        assert_same_bits(sf.sum(wrap(x), 0), np.full(5, 64 << 24, "f4"))
        sf.sum(wrap(x), 0, out=wrap(out))
        assert_same_bits(out, np.full(5, 64 << 24, "f4"))


@pytest.mark.gpu
def test_a_cuda_interface_to_host_memory_is_refused():
    with pytest.raises(ValueError, match="not in CUDA memory"):
        sf.sum(SimpleNamespace(__cuda_array_interface__=X.__array_interface__))
