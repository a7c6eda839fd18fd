"""The C library's model in Python, knowing nothing of who owns the arrays."""
