library_sources += files('kernel_cache.c', 'part.c')
subdir('plan')
subdir('streaming')
subdir('api')
