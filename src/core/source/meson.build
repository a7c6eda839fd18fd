library_sources += files('assembly.c', 'comparisons.c', 'expressions.c', 'operators.c', 'readings.c', 'spec.c')
