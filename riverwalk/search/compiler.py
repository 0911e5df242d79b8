"""Compiles functions with numba, and keeps the machine code on disk for the next process.

numba's own cache misses an edit to a function or constant that another file uses. So each module's cache folder is
named after its source together with that of every Riverwalk module that it imports, directly or not.
"""

import contextlib
import hashlib
import os
import pickle
import re
import shutil
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime.nrt import rtsys

_Function = TypeVar("_Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(rb"^\s*from (riverwalk[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)

# In compiled code, `int` leaves an int32 or a literal as it is, and each kind of argument is compiled anew.
wide = cast(Callable[[Any], int], np.int64)


def compiled(function: _Function) -> _Function:
    """Compile a function that may allocate arrays. It runs without the GIL and checks no bounds."""
    return _compile(function, _nrt=True)


def compiled_kernel(function: _Function) -> _Function:
    """Compile a function that allocates nothing, and so spares counting references to its arrays."""
    return _compile(function, _nrt=False)


def compiled_inline(function: _Function) -> _Function:
    """Compile a small kernel that is inlined into the loops that call it."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: _Function, **options: bool) -> _Function:
    jit: Any = numba.njit
    dispatcher = jit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if dispatcher is not function:  # they are the same under NUMBA_DISABLE_JIT
        dispatcher._cache = _DiskCache(function)
    return cast(_Function, dispatcher)


class _DiskCache(NullCache):
    """numba's cache, in our folder, and opened only for the functions that a process calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """numba's own loads its whole compiler first, which would take longer than all the rest of a command."""
        if self._store:
            rtsys.initialize(target_context)
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                load = getattr(self._store, "_load_overload", self._store.load_overload)
                return load(signature, target_context)
        return None

    def save_overload(self, signature: Any, compiled_code: Any) -> None:
        """Two processes that save at once can mix up two signatures' code. A full disk only costs time."""
        from filelock import FileLock

        if self._store:
            lock = FileLock(Path(self._store.cache_path).parent / "lock")
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), lock:
                self._store.save_overload(signature, compiled_code)

    @cached_property
    def _store(self) -> Any:
        if not (folder := _cache_folder(self._function.__module__)):
            return None
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)  # numba's compiler lock is held
        try:
            return FunctionCache(self._function)
        finally:
            config.CACHE_DIR = usual


@cache
def _cache_folder(module: str) -> Path | None:
    """A writable folder beside the code, or else in the user's cache. With neither, each process compiles anew."""
    name = f"{module}-{_fingerprint(module)}"
    beside = Path(os.environ.get("NUMBA_CACHE_DIR") or _PACKAGE / "__pycache__") / "compiled"
    if not (beside / name).exists() and beside.is_relative_to(_PACKAGE):
        for outdated in beside.glob(f"{module}-*"):
            if outdated.name != name:
                shutil.rmtree(outdated, ignore_errors=True)
    if _writable(beside / name):
        return beside / name
    from platformdirs import user_cache_path

    in_home = user_cache_path("riverwalk") / "compiled" / name
    return in_home if _writable(in_home) else None


def _writable(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def _fingerprint(module: str) -> str:
    seen, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += _read(name)[1]
    return hashlib.sha256(b"".join(_read(name)[0] for name in sorted(seen))).hexdigest()[:16]


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """A module's digest and what it imports. A name that is no module has neither."""
    try:
        source = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py").read_bytes()
    except OSError:
        return b"", []
    imports = []
    for origin, names in _IMPORT.findall(source):
        imports.append(origin.decode())
        if _PACKAGE.joinpath(*imports[-1].split(".")[1:]).is_dir():
            imports += [f"{origin.decode()}.{name.decode()}" for name in re.findall(rb"\w+", names)]
    return hashlib.sha256(source).digest(), imports
