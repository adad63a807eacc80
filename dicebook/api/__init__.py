"""The public functions, such as `dicebook.build` and `dicebook.grade`, which are called *verbs*.

Each checks its options, has its files made in memory, and only then writes them to disk.
"""
