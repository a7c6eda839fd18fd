library_sources += files('context.c', 'kernel_cache.c', 'log.c')
subdir('plan')
subdir('streaming')
