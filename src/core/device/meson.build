library_sources += files(
  'choice.c',
  'device_string.c',
  'disk_cache.c',
  'dlpack.c',
  'library.c',
  'memory.c',
)
if not cc.has_header('xxhash.h')
  error('xxhash.h is missing: install libxxhash-dev (xxhash-devel on Fedora)')
endif
