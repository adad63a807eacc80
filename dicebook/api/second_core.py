"""Let a second process do some work while this one goes on.

Only the command line turns this on. Where a new process starts by importing the main script, a
library that did so would run its caller's program twice.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import TypeVar

from dicebook.progress import Progress, silent

Result = TypeVar("Result")
_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)


@contextmanager
def second_core(module: str) -> Iterator[None]:
    """The process starts before any thread does, and first loads a module that it will need."""
    with ProcessPoolExecutor(1, initializer=end_with_parent) as executor:
        executor.submit(_prepare, module)
        token = _executor.set(executor)
        try:
            yield
        finally:
            _executor.reset(token)
            for child in multiprocessing.active_children():
                child.kill()  # nobody wants a result from it any more


def _prepare(module: str) -> None:
    gc.disable()
    import_module(module)


def start(work: Callable[[Progress], Result], progress: Progress) -> Callable[[], Result]:
    """Give a function to call once for the result. With no second core, that does the work."""
    if executor := _executor.get():
        return executor.submit(work, silent).result
    return partial(work, progress)


def end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both, and the parent answers it
    threading.Thread(target=wait, daemon=True).start()
