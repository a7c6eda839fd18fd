library_sources += files('folds.c', 'forms.c', 'types.c')
