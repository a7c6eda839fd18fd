library_sources += files('choice.c', 'device_string.c', 'disk_cache.c', 'library.c')
if not cc.has_header('xxhash.h')
  error('xxhash.h is missing: install libxxhash-dev (xxhash-devel on Fedora)')
endif
