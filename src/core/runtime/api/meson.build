library_sources += files('compute.c', 'context.c', 'dlpack.c', 'grouping.c', 'memory.c', 'run.c')
