"""The package's exceptions. The native half raises them by these names."""


class FieldcraftError(ValueError):
    """An argument or a file was refused. The message says why, and nothing has changed."""


class OutOfBudget(Exception):
    """A search reached a limit before it found a plan or proved that there is none."""
