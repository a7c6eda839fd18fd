library_sources += files('error.c', 'structs.c', 'text.c')
