"""The package's own errors. Each message names the cause."""


class HybridKieError(Exception):
    """The base of every error that the package raises on purpose."""


class ReadError(HybridKieError):
    """An input could not be read."""


class SettingsError(HybridKieError, ValueError):
    """An option, or a file that an option names, is wrong."""


class ModelError(HybridKieError):
    """The language model could not be loaded, or gave no usable answer."""
