library_sources += files('brackets.c', 'tokens.c')
