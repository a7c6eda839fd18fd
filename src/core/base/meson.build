library_sources += files('error.c', 'log.c', 'structs.c', 'text.c')
