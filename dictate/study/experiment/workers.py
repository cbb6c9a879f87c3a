"""Where the costly work runs: in this process, in several, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, TypeVar

from dictate.errors import DictateError, InputError
from dictate.neural.network import cores

T = TypeVar("T")

LOCAL_CLUSTER = "local"
_THREADS_EACH = 4  # by default, so that a laptop loads the models once or twice


@dataclass(frozen=True)
class Workers:
    count: int | None = None  # processes on this machine
    cluster: str | None = None  # a Dask scheduler's address, or `LOCAL_CLUSTER`


class Pool(ExitStack):
    """Starts its workers when it is first given work, so that a cached run starts none."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._cluster = workers.cluster
        self._count = workers.count or max(1, cores() // _THREADS_EACH)
        self._executor: Executor | None = None
        self._deaths: tuple[type[BaseException], ...] = (BrokenExecutor, CancelledError)

    def run(self, function: Callable[..., T], tasks: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, T]]:
        """Each task's number and result, as it ends."""
        if not tasks or (self._count == 1 and not self._cluster):
            yield from enumerate(function(*task) for task in tasks)
            return
        self._executor = self._executor or (self._dask(self._cluster) if self._cluster else self._processes())
        futures = {self._executor.submit(function, *task): number for number, task in enumerate(tasks)}
        self.callback(lambda: [future.cancel() for future in futures])
        try:
            for future in as_completed(futures):
                yield futures[future], future.result()
        except self._deaths:
            raise DictateError(
                "A worker died, perhaps for want of memory. Run again with fewer --workers."
            ) from None

    @property
    def _threads(self) -> str:
        return str(max(1, cores() // self._count))

    def _processes(self) -> Executor:
        spawn = multiprocessing.get_context("spawn")  # a fork would copy the models' threads half-way
        return self.enter_context(ProcessPoolExecutor(self._count, spawn, _start_worker, (self._threads,)))

    def _dask(self, address: str) -> Executor:
        try:
            from distributed import Client, KilledWorker, LocalCluster
        except ImportError:
            raise InputError(
                "--cluster needs Dask. Install it with: pip install 'dictate[cluster]'"
            ) from None
        self._deaths += (KilledWorker,)
        if address == LOCAL_CLUSTER:
            local = LocalCluster(
                n_workers=self._count,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                memory_limit=0,
                env={"DICTATE_THREADS": self._threads},
            )
            address = self.enter_context(local).scheduler_address
        try:
            client = self.enter_context(closing(Client(address, set_as_default=False, timeout=10)))
        except (OSError, ValueError):
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one, or use --cluster local."
            ) from None
        executor: Executor = client.get_executor(pure=False)
        return executor


def _start_worker(threads: str) -> None:
    os.environ["DICTATE_THREADS"] = threads
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it at once, with no traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """If the parent is killed, the pool alone would leave this process and its models in memory."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
