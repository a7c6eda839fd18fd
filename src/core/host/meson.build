library_sources += files('floats.c', 'fork.c', 'task.c')
library_deps += math_dep # For <fenv.h>.
