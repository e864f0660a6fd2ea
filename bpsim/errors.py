"""The error that is the user's to fix, as opposed to a fault in bpsim."""


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""
