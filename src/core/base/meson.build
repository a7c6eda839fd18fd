library_sources += files('digest.c', 'error.c', 'log.c', 'structs.c', 'text.c')
if not cc.has_header('xxhash.h')
  error('xxhash.h is missing: install libxxhash-dev (xxhash-devel on Fedora)')
endif
