test('manual_quotes', find_program('quotes.py'), args: first_example, suite: 'manual', timeout: 600)
