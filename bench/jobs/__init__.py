"""The `jobs` suite: whole jobs, through the Python package and its peers. run_jobs.py runs it."""
