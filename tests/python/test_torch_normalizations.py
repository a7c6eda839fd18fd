"""The gradients of softmax and the norms, and their registered operators."""

from collections.abc import Callable
from typing import Any

import pytest
import samefold as sf
from support import EFFORT, MASK, X, assert_same_bits, normal

torch = pytest.importorskip("torch")
st = pytest.importorskip("samefold.torch")
functional = torch.nn.functional

WEIGHT, BIAS = normal(2, 5, seed=7)
GRAD = normal(12, 5, seed=8)

# PyTorch's function, and how many of x, weight and bias it takes.
PEERS: dict[str, tuple[Callable[..., Any], int]] = {
    "softmax": (lambda x: x.softmax(-1), 1),
    "log_softmax": (lambda x: x.log_softmax(-1), 1),
    "rms_norm": (lambda x, weight: functional.rms_norm(x, (5,), weight, 1e-6), 2),
    "layer_norm": (lambda x, weight, bias: functional.layer_norm(x, (5,), weight, bias), 3),
}


def leaves(device, *arrays, dtype=torch.float32):
    return [torch.tensor(a, dtype=dtype, device=device, requires_grad=True) for a in arrays]


def with_gradients(function, *inputs):
    output = function(*inputs)
    grad = torch.tensor(GRAD[: len(output)]).to(output)
    return output.detach(), *torch.autograd.grad(
        output, [t for t in inputs if t.requires_grad], grad
    )


@pytest.mark.parametrize("name", PEERS)
def test_gradients(torch_device, name):
    peer, count = PEERS[name]
    inputs = leaves(torch_device, X, WEIGHT, BIAS)[:count]
    found = with_gradients(getattr(sf, name), *inputs)
    torch.testing.assert_close(found, with_gradients(peer, *inputs))


@pytest.mark.thorough
@pytest.mark.parametrize("name", PEERS)
def test_gradients_in_f64(torch_device, name):
    peer, count = PEERS[name]
    inputs = leaves(torch_device, X, WEIGHT, BIAS, dtype=torch.float64)[:count]
    assert torch.autograd.gradcheck(getattr(st, name), inputs, fast_mode=True)
    found = with_gradients(getattr(st, name), *inputs)
    torch.testing.assert_close(found, with_gradients(peer, *inputs), rtol=1e-12, atol=1e-12)


@pytest.mark.thorough
def test_bfloat16_with_an_f32_weight(torch_device):
    (x,) = leaves(torch_device, X, dtype=torch.bfloat16)
    (weight,) = leaves(torch_device, WEIGHT)
    peer, _ = PEERS["rms_norm"]
    expected = with_gradients(lambda x, weight: peer(x.float(), weight).bfloat16(), x, weight)
    torch.testing.assert_close(with_gradients(sf.rms_norm, x, weight), expected)


@pytest.mark.parametrize("needed", range(3), ids=["x", "weight", "bias"])
@pytest.mark.thorough
def test_one_gradient_alone(torch_device, needed):
    inputs = leaves(torch_device, X, WEIGHT, BIAS)
    expected = with_gradients(sf.layer_norm, *inputs)[1 + needed]
    inputs = [t if position == needed else t.detach() for position, t in enumerate(inputs)]
    assert_same_bits(with_gradients(sf.layer_norm, *inputs)[1], expected)


@pytest.mark.thorough
def test_gradients_with_a_mask_and_separate_axes(torch_device):
    inputs = leaves(torch_device, X.reshape(3, 4, 5), X[:3], X[3:6], dtype=torch.float64)
    options = {"axis": (0, 2), "where": torch.tensor(MASK.reshape(3, 4, 5), device=torch_device)}
    check = torch.autograd.gradcheck
    assert check(lambda *inputs: sf.layer_norm(*inputs, **options), inputs, fast_mode=True)
    assert check(lambda x: st.softmax(x, **options), inputs[0], fast_mode=True)


def test_numpys_weight_goes_with_a_tensor_that_needs_a_gradient(torch_device):
    x, weight = leaves(torch_device, X, WEIGHT)
    found = with_gradients(lambda x: sf.rms_norm(x, WEIGHT), x)
    assert_same_bits(found[1], with_gradients(sf.rms_norm, x, weight)[1])


@pytest.mark.thorough
def test_no_rows_give_a_weight_no_gradient(torch_device):
    found = with_gradients(sf.rms_norm, *leaves(torch_device, X[:0], WEIGHT))
    assert (found[1].shape, found[2].tolist()) == ((0, 5), [0] * 5)


def test_a_gradient_is_never_lost_silently():
    x, weight = leaves("cpu", X, WEIGHT)
    let = {"m": sf.Fold("mean", "x", 1)}
    with pytest.raises(NotImplementedError, match="gradient"):
        sf.map("x - m", let=let, x=x)
    with pytest.raises(NotImplementedError, match="gradient"):
        sf.rms_norm(x.detach(), weight, out=torch.empty_like(x))
    (first,) = torch.autograd.grad(sf.softmax(x), x, torch.tensor(GRAD), create_graph=True)
    with pytest.raises(NotImplementedError, match="second derivatives"):
        first.sum().backward()
    for function in (sf.rms_norm, st.rms_norm):
        with pytest.raises(NotImplementedError, match="forward-mode"):
            torch.func.jvp(function, (x.detach(), weight.detach()), (x.detach(), weight.detach()))
    assert_same_bits(sf.reduce("argmax", "x - m", let=let, x=x, axis=1), X.argmax(1))


@pytest.mark.thorough
def test_the_operator_passes_pytorchs_own_checks(torch_device):
    x, weight, bias = leaves(torch_device, X, WEIGHT, BIAS)
    arguments = (x, "layer_norm", [1], None, 1e-5, weight, bias)
    report = torch.library.opcheck(torch.ops.samefold.normalize.default, arguments)
    assert set(report.values()) == {"SUCCESS"}


def model(x, weight, bias):
    return st.softmax(st.layer_norm(2 * x, weight, bias))


def test_compile(torch_device):
    backend = "inductor" if torch_device == "cuda" or EFFORT > 1 else "aot_eager"
    torch.compiler.reset()
    compiled = torch.compile(model, fullgraph=True, dynamic=True, backend=backend)
    for rows in (12, 11):
        inputs = leaves(torch_device, X[:rows], WEIGHT, BIAS)
        found, expected = with_gradients(compiled, *inputs), with_gradients(model, *inputs)
        torch.testing.assert_close(found, expected, rtol=0, atol=0)


def test_the_main_functions_are_right_inside_compile():
    compiled = torch.compile(lambda x: 2 * sf.softmax(-x), backend="aot_eager")
    assert_same_bits(compiled(torch.tensor(X)), 2 * sf.softmax(-X))


@pytest.mark.gpu
def test_a_cuda_graph_replays_both_passes():
    inputs = leaves("cuda", X, WEIGHT, BIAS)
    grad = torch.tensor(GRAD, device="cuda")

    def step():
        output = model(*inputs)
        plain = sf.softmax(inputs[0].detach())
        return plain, output.detach(), *torch.autograd.grad(output, inputs, grad)

    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = step()
    for seed in (1, 2):
        inputs[0].data.copy_(torch.tensor(normal(12, 5, seed=seed)))
        graph.replay()
        for found, expected in zip(captured, step(), strict=True):
            assert_same_bits(found, expected)
