"""The public functions: each turns its arguments into a Problem, and runs it."""
