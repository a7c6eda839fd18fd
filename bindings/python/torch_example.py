"""Reduces a PyTorch CUDA tensor into another through DLPack: no copy, on PyTorch's stream."""

import samefold
import torch


def main() -> None:
    stream = torch.cuda.Stream()
    with samefold.open_context("cuda") as context, torch.cuda.stream(stream):
        x = torch.randn(4096, 1000, device="cuda").T
        norms = torch.empty(1000, device="cuda")

        # DLPack carries no stream. Naming the one that fills x orders the reduction after it.
        source = samefold.from_dlpack(context, x.__dlpack__(stream=stream.cuda_stream))
        output = samefold.from_dlpack(context, norms.__dlpack__(stream=stream.cuda_stream))
        problem = samefold.reduction("norm2", source, {1}, output)
        samefold.enqueue(context, problem, stream.cuda_stream)

        torch.testing.assert_close(norms, x.norm(dim=1))
        print("norms:", norms[:4])


if __name__ == "__main__":
    main()
