"""The threads of BLAS. The wheels of NumPy and SciPy each bring a BLAS with a pool of its own."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_limiting = threading.Lock()  # overlapping limits would restore each other's thread counts


@cache
def _pools(*, of_scipy: bool) -> Any:
    import scipy.linalg
    from threadpoolctl import ThreadpoolController

    pools = ThreadpoolController().select(user_api="blas")
    wheel = os.path.realpath(scipy.__path__[0])
    paths = [pool["filepath"] for pool in pools.info()]
    return pools.select(filepath=[path for path in paths if path.startswith(wheel) == of_scipy])


@contextmanager
def scipy_unthreaded() -> Iterator[None]:
    """Otherwise its threads and NumPy's spin on the same cores, and both crawl."""
    with _limiting, _pools(of_scipy=True).limit(limits=1):
        yield


def numpy_is_unthreaded() -> bool:
    """As it usually is in a parallel worker."""
    return {pool.num_threads for pool in _pools(of_scipy=False).lib_controllers} == {1}
