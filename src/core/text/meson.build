library_sources += files('brackets.c', 'declarations.c', 'tokens.c')
