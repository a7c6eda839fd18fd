library_sources += files('fork.c', 'task.c')
library_deps += math_dep # For <fenv.h>.
