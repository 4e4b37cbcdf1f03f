"""Threads of our own, so that a locked store cannot use up those of the caller's event loop."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import Literal, TypeVar

T = TypeVar("T")
Lane = Literal["call", "learn"]
"""Each has its own threads, so that no recall queues behind long runs of learning."""

_THREADS = 8


def submit(lane: Lane, work: Callable[..., T], *arguments: object) -> Future[T]:
    context = copy_context()
    return _pool(os.getpid(), lane).submit(lambda: context.run(work, *arguments))


@cache
def _pool(process: int, lane: Lane) -> ThreadPoolExecutor:
    """By process, since a fork inherits a pool but not its threads."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix=f"wellworn-{lane}")
