"""Mark many files, in a pool of processes so that a slow or crashing one cannot stop the rest.

The pool is Pebble's, because the standard library's cannot stop one task that runs too long, and
one crash ends all its tasks. Python callers get no processes unless they ask: on Windows and macOS
a new process imports the main script, which would run an unguarded program twice.
"""

import gc
import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Self

from dicebook.errors import Note
from dicebook.gradebook.marked_file import MarkedFile, ToMark, mark_file
from dicebook.progress import Progress

if sys.platform != "emscripten":  # a browser has no processes
    from pebble import ProcessPool
if sys.platform == "linux":
    import resource

SECONDS = 180  # allowed for one file; a large Pig workbook can take 30
_MOST_BYTES = 3 * 2**30  # of memory, for each process
_LARGE_FILE = 400_000  # bytes

Marks = MutableMapping[str, MarkedFile]
"""Earlier results, by a digest of the file's name and content and of how it was marked."""


class MarkingStep(str):
    """The name of a step of progress that marks one file. `key` is that file's in `Marks`.

    A browser has no pool, so the page itself times this step, and ends one that runs too long.
    """

    key: str

    def __new__(cls, name: str, key: str) -> Self:
        step = super().__new__(cls, name)
        step.key = key
        return step


def mark_files(
    tasks: Sequence[ToMark], progress: Progress, processes: int, known: Marks | None = None
) -> list[MarkedFile]:
    """Give a result for each task. With 0 `processes`, all are marked in this one.

    `known` is a cache: it is looked in first, and added to.
    """
    if known is None:
        known = {}
    keys = [_cache_key(task) for task in tasks]
    new = {key: task for key, task in zip(keys, tasks, strict=True) if key not in known}
    with _start_marking(list(new.values()), processes) as waits:
        for done, (key, wait_for_result) in enumerate(zip(new, waits, strict=True)):
            name = f"Marking {done + 1} of {len(new)}: {new[key].file.path.name}"
            progress(MarkingStep(name, key), done / len(new))
            try:
                known[key] = wait_for_result()
            except Exception as error:  # even a fault in dicebook leaves only this file unmarked
                known[key] = not_marked(error)
    return [known[key] for key in keys]


def not_marked(error: Exception) -> MarkedFile:
    """The result for a file whose marking ended in an error, or ran out of time or memory."""
    why = Note(_cause(error), "open it, and mark it by hand.", code="not-marked")
    return MarkedFile(unusable=why)


def _cache_key(task: ToMark) -> str:
    # A file that could not be read is known by its problem.
    content = task.file.problem or hashlib.sha256(task.file.data).digest()
    inputs = (task.file.path, content, task.game.source, task.strict)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


@contextmanager
def _start_marking(
    tasks: Sequence[ToMark], processes: int
) -> Iterator[list[Callable[[], MarkedFile]]]:
    """Give a function that waits for each task's result. With no processes, it does the work."""
    if processes < 1 or not tasks:
        yield [partial(_mark_and_free_memory, task) for task in tasks]
        return
    pool = ProcessPool(min(processes, len(tasks)), initializer=_prepare_process)
    try:
        yield [
            pool.schedule(_mark_and_free_memory, [task], timeout=SECONDS).result for task in tasks
        ]
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _mark_and_free_memory(task: ToMark) -> MarkedFile:
    marked = mark_file(task)
    if len(task.file.data) > _LARGE_FILE:
        gc.collect()  # its arrays are held by cycles, and can be hundreds of megabytes
    return marked


def _prepare_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which answers it
    threading.Thread(target=_end_when_the_parent_does, daemon=True).start()
    if sys.platform == "linux":
        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))


def _end_when_the_parent_does() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"the workbook takes over {SECONDS} seconds to mark"
    if isinstance(error, MemoryError):
        return "the workbook is too large to mark"
    return f"dicebook failed while marking the workbook ({type(error).__name__})"
