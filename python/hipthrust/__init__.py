"""Sort PyTorch, CuPy, JAX and NumPy arrays where they lie: on an AMD GPU, an NVIDIA GPU or the CPU.

Every sort is stable. NaN is greater than every number, and -0.0 equals 0.0, as in NumPy. A result is an array of the
input's own library, on the input's device. `hipthrust.torch` has the PyTorch operators.
"""

from importlib.metadata import version as _version

from ._core import Array
from ._search import searchsorted, unique
from ._select import select_nth, top_k
from ._sort import argsort, lexsort, segmented_sort, sort, sort_by_key

__version__: str = _version("hipthrust")

__all__ = [
    "Array",
    "argsort",
    "lexsort",
    "searchsorted",
    "segmented_sort",
    "select_nth",
    "sort",
    "sort_by_key",
    "top_k",
    "unique",
]
