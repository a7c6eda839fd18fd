"""Single folds and maps as applications meet them: with gaps, masks and mixed layouts."""

import samefold as sf
import torch
from peers.base import Array, Function

from jobs.job import Job, Task, beside_pytorch

MONTHS, DAYS_IN_MONTH = 12, 30


def matrix(job: Job) -> tuple[Array, ...]:
    return (job.normal(*job.shape),)


def with_gaps(job: Job) -> tuple[Array, ...]:
    """A tenth of the elements are NaN."""
    return (job.normal(*job.shape).masked_fill_(torch.rand(job.shape) < 0.1, torch.nan),)


def nanmean(axis: int) -> Task:
    ways = beside_pytorch(lambda x: sf.nanmean(x, axis), lambda x: x.nanmean(axis))
    return Task(f"nanmean-axis{axis}", with_gaps, ways)


def nanvar(axis: int) -> Task:
    def with_pytorch(x: Array) -> Array:
        return (x - x.nanmean(axis, keepdim=True)).square().nanmean(axis)

    ways = beside_pytorch(lambda x: sf.nanvar(x, axis), with_pytorch)
    return Task(f"nanvar-axis{axis}", with_gaps, ways)


def transposed_sum(name: str, total: Function) -> Task:
    return Task(name, matrix, {"samefold": lambda x: total(x.T), "torch": lambda x: x.T.sum()})


def days_and_months(job: Job) -> tuple[Array, ...]:
    return *with_gaps(job), (torch.arange(job.shape[0]) // DAYS_IN_MONTH % MONTHS).int()


def monthly_mean_with_pytorch(x: Array, months: Array) -> Array:
    def total(values: Array) -> Array:
        return x.new_zeros(MONTHS, x.shape[1]).index_add_(0, months, values)

    return total(x.nan_to_num()) / total((~x.isnan()).to(x.dtype))


MONTHLY_MEAN = Task(
    "monthly-nanmean",
    days_and_months,
    {
        "samefold": lambda x, keys: sf.group_reduce(x, keys, "mean", size=MONTHS, skip_nan=True),
        "torch": monthly_mean_with_pytorch,
    },
)
MASKED_SUM = Task(
    "masked-sum",
    lambda job: (*matrix(job), torch.rand(job.shape) < 0.5),
    beside_pytorch(
        lambda x, mask: sf.sum(x, 1, where=mask), lambda x, mask: x.where(mask, 0).sum(1)
    ),
)
PLUS_TRANSPOSE = Task(
    "plus-transpose",
    lambda job: (job.normal(job.shape[0], job.shape[0]),),
    beside_pytorch(lambda x: sf.map("x + y", x=x, y=x.T), lambda x: x + x.T),
)
TRANSPOSED_SUM = transposed_sum("transposed-sum", sf.sum)
TRANSPOSED_EXACT_SUM = transposed_sum("transposed-exact-sum", sf.exact_sum)
LOGSUMEXP = Task(
    "logsumexp", matrix, beside_pytorch(lambda x: sf.logsumexp(x, 1), lambda x: x.logsumexp(1))
)
ARGMAX = Task("argmax", matrix, {"samefold": sf.argmax, "torch": torch.argmax})
