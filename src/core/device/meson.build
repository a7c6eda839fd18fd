library_sources += files('choice.c', 'device_string.c', 'disk_cache.c', 'library.c')
