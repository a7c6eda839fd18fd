"""The suite's rows. Another size is one entry here; another computation also needs a Task."""

from jobs import folds, products
from jobs.all_pairs import GAUSSIAN_SUM, N_BODY, NEAREST_BY_PRODUCTS, NEAREST_CENTROID
from jobs.exact_sums import (
    CANCELLED_SUM,
    CENTRED_SUM,
    EQUAL_SCATTER_ADD,
    EXACT_SUM,
    SCATTER_ADD,
    SKEWED_SCATTER_ADD,
    SORTED_SCATTER_ADD,
    SPREAD_SUM,
)
from jobs.groups import HISTOGRAM, SEGMENT_SCAN
from jobs.job import Job
from jobs.normalizations import COLUMN_SOFTMAX, LAYER_NORM, RMS_NORM, SOFTMAX
from jobs.order_statistics import NEAREST_NEIGHBOURS, PATTERNS, median, top_k

MATRICES = [
    (131072, 128),
    (524288, 129),
    (131072, 777),
    (32768, 4096),
    (32768, 4099),
    (8192, 32768),
    (2048, 131072),
    (32, 4096),
]
SCATTERS = [(2**26, 1, 2**20), (2**26, 1, 4096), (2**16, 1, 4096), (2**20, 1, 2**16)]
ROW_SCATTERS = [(2**24, 3, 2**20), (2**22, 64, 2**18), (2**20, 128, 256), (2**15, 4096, 50257)]
MEDIANS = [
    ((2**28,), 0),
    ((16384, 16384), 1),
    ((16384, 16384), 0),
    ((63, 2048, 2048), 0),
    ((1023, 512, 512), 0),
]
STACKS = [(5, 8192, 6144), (16, 4096, 4096), (33, 4096, 2048), (64, 2048, 2048)]
TOPS = [(2048, 131072, 50), (1, 2**28, 100)]
OTHER_TOPS = [(1, 131072, 50), (2048, 131072, 2048), (2**20, 256, 8)]
SQUARE = (16384, 16384)
SPARSE = [("f64", 7), ("f64", 27), ("f32", 27)]
SEGMENTS = [(2**22, 61), (2**18, 1000), (2**8, 1000003)]

JOBS = [
    Job(GAUSSIAN_SUM, "f32", (65536, 3)),
    Job(N_BODY, "f32", (65536, 3)),
    Job(NEAREST_CENTROID, "f32", (1048576, 256, 3)),
    Job(NEAREST_CENTROID, "f32", (1048576, 256, 32)),
    Job(NEAREST_CENTROID, "f32", (131072, 1024, 128)),
    Job(NEAREST_BY_PRODUCTS, "f32", (1048576, 256, 32)),
    Job(NEAREST_BY_PRODUCTS, "f32", (131072, 1024, 128)),
    Job(COLUMN_SOFTMAX, "f32", (16384, 16384)),
    Job(COLUMN_SOFTMAX, "bf16", (16384, 16384)),
    *(
        Job(task, element_type, shape)
        for task in (SOFTMAX, RMS_NORM, LAYER_NORM)
        for element_type in ("f32", "bf16")
        for shape in MATRICES
    ),
    *(
        Job(task, element_type, (length,))
        for element_type, length in (("f32", 2**28), ("f64", 2**27))
        for task in (EXACT_SUM, CENTRED_SUM, SPREAD_SUM, CANCELLED_SUM)
    ),
    *(Job(SCATTER_ADD, "f32", shape) for shape in SCATTERS + ROW_SCATTERS),
    *(Job(SORTED_SCATTER_ADD, "f32", shape) for shape in ROW_SCATTERS),
    *(Job(SCATTER_ADD, "f64", shape) for shape in SCATTERS),
    *(
        Job(task, element_type, SCATTERS[0])
        for element_type in ("f32", "f64")
        for task in (SKEWED_SCATTER_ADD, EQUAL_SCATTER_ADD)
    ),
    *(Job(median(axis, pattern), "f32", shape) for pattern in PATTERNS for shape, axis in MEDIANS),
    *(Job(median(0, skips_nan=skips), "f32", shape) for skips in (False, True) for shape in STACKS),
    *(Job(top_k(pattern), "f32", shape) for pattern in PATTERNS for shape in TOPS),
    *(Job(top_k(), "f32", shape) for shape in OTHER_TOPS),
    Job(top_k(), "bf16", (256, 131072, 50)),
    Job(NEAREST_NEIGHBOURS, "f32", (4096, 131072, 3, 10)),
    Job(NEAREST_NEIGHBOURS, "f32", (4096, 131072, 32, 10)),
    Job(HISTOGRAM, "f32", (2**28, 256)),
    *(Job(SEGMENT_SCAN, "f32", shape) for shape in SEGMENTS),
    *(
        Job(task, element_type, SQUARE)
        for element_type in ("f32", "bf16")
        for task in (products.GEMV, products.TRANSPOSED_GEMV)
    ),
    *(Job(products.SPMV, element_type, (2**26, in_row)) for element_type, in_row in SPARSE),
    Job(products.EMBEDDING_BAG, "f32", (2**16, 32, 2**20, 128)),
    Job(folds.MONTHLY_MEAN, "f32", (3653, 65536)),
    *(Job(task(axis), "f32", SQUARE) for axis in (0, 1) for task in (folds.nanmean, folds.nanvar)),
    Job(folds.MASKED_SUM, "f32", SQUARE),
    Job(folds.PLUS_TRANSPOSE, "f32", SQUARE[:1]),
    *(Job(task, "f32", SQUARE) for task in (folds.TRANSPOSED_SUM, folds.TRANSPOSED_EXACT_SUM)),
    Job(folds.LOGSUMEXP, "bf16", (2048, 131072)),
    Job(folds.ARGMAX, "bf16", (131072,)),
]
