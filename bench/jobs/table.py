"""The suite's rows. Another size is one entry here; another computation also needs a Task."""

from jobs.all_pairs import GAUSSIAN_SUM, N_BODY, NEAREST_CENTROID
from jobs.job import Job
from jobs.normalizations import COLUMN_SOFTMAX, LAYER_NORM, RMS_NORM, SOFTMAX

MATRICES = [(131072, 128), (32768, 4096), (32768, 4099), (8192, 32768), (2048, 131072), (32, 4096)]

JOBS = [
    Job(GAUSSIAN_SUM, "f32", (65536, 3)),
    Job(N_BODY, "f32", (65536, 3)),
    Job(NEAREST_CENTROID, "f32", (1048576, 256, 3)),
    Job(NEAREST_CENTROID, "f32", (1048576, 256, 32)),
    Job(NEAREST_CENTROID, "f32", (131072, 1024, 128)),
    Job(COLUMN_SOFTMAX, "f32", (16384, 16384)),
    Job(COLUMN_SOFTMAX, "bf16", (16384, 16384)),
    *(
        Job(task, element_type, shape)
        for task in (SOFTMAX, RMS_NORM, LAYER_NORM)
        for element_type in ("f32", "bf16")
        for shape in MATRICES
    ),
]
