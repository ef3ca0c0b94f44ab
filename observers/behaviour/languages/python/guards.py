"""Stops a function's side effects and its endless loops. Against accidents, not hostile code."""

from __future__ import annotations

import contextlib
import io
import os
import shutil
import signal
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
WRITE, NETWORK, PROCESS = "write a file", "use the network", "start a process"
STDIN, SIGNAL = "read standard input", "signal another process"
EVENTS = {
    event: what
    for what, events in {
        WRITE: """os.chflags os.chmod os.chown os.link os.mkdir os.remove os.removexattr os.rename
            os.rmdir os.setxattr os.symlink os.truncate os.utime shutil.rmtree""",
        NETWORK: """socket.bind socket.connect socket.getaddrinfo socket.gethostbyaddr
            socket.gethostbyname socket.getnameinfo socket.sendmsg socket.sendto""",
        PROCESS: """os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system
            pty.spawn subprocess.Popen _winapi.CreateProcess""",
        STDIN: "builtins.input",
    }.items()
    for event in events.split()
}
STREAMS = (os.devnull, "/dev/stdout", "/dev/stderr")
TWO_PATHS = ("os.link", "os.rename", "os.symlink")
LOCAL_SOCKET, SQLITE_ATTACH = 1, 24
TIMED = hasattr(signal, "setitimer")
# The seconds between interruptions, for a function that catches them.
AGAIN = 0.005


class Interrupted(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


class Watch:
    """What happened during a call, kept here because the function may catch what is raised."""

    blocked = ""
    expired = importing = False
    scratch = ""
    # The worker's own. A function that takes a number for a file's name would close one.
    descriptors: tuple[int, ...] = ()
    # Whether the kernel confines this process, and all that it starts.
    confined = False
    # Whether the case at hand wrote in its folders, and whether those are being emptied.
    wrote = tidying = False
    on_slow_import: Callable[[], Any] = bool


def block(what: str) -> NoReturn:
    Watch.blocked = Watch.blocked or what
    raise PermissionError("replay does not let a function " + what)


def is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code is not limited.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def is_inside(path: Any, *folders: str) -> bool:
    if not isinstance(path, (str, bytes, os.PathLike)):
        return False
    real = os.path.join(os.path.realpath(os.fsdecode(path)), "")
    return any(real.startswith(os.path.join(Watch.scratch, folder, "")) for folder in folders)


def check(what: str, *paths: Any) -> None:
    """A case may write in its own folders, and an import in all of the scratch folder.

    Where the kernel guards it, an import may also start a process.
    """
    if what == WRITE and (Watch.tidying or all(is_inside(it, "files", "tmp") for it in paths)):
        Watch.wrote = True
        return
    safe = what == WRITE and all(is_inside(it, "") for it in paths)
    if not ((safe or what == PROCESS and Watch.confined) and is_importing(sys._getframe())):
        block(what)


def authorize(action: int, file: str | None, *_: Any) -> int:
    """SQLite opens the file of an ATTACH itself, which raises no audit event."""
    if action != SQLITE_ATTACH or file in ("", ":memory:"):
        return 0
    Watch.blocked = Watch.blocked or WRITE
    return 1


def guard_sqlite() -> None:
    import sqlite3

    connect = sqlite3.connect

    def guarded(*args: Any, **kwargs: Any) -> Any:
        connection = connect(*args, **kwargs)
        connection.set_authorizer(authorize)
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = guarded


def audit(event: str, args: tuple[Any, ...]) -> None:
    # `shutil.rmtree` names a file within its folder, which was checked as a whole.
    is_relative = event in ("os.remove", "os.rmdir") and args[1] not in (-1, None)
    if is_relative and sys._getframe(1).f_globals is vars(shutil):
        return
    if event in EVENTS:
        check(EVENTS[event], *args[: 2 if event in TWO_PATHS else 1])
    elif event == "open":
        path, _, flags = args
        if path in (0, "/dev/stdin", "/dev/fd/0"):
            block(STDIN)
        if path in Watch.descriptors:
            block("open a descriptor that is not its own")
        if flags & WRITING and not isinstance(path, int) and os.fsdecode(path) not in STREAMS:
            check(WRITE, path)
    elif event == "socket.__new__" and args[1] != LOCAL_SOCKET:
        block(NETWORK)
    elif event == "sqlite3.connect" and args[0] != ":memory:":
        check(WRITE, args[0])
    elif event in ("os.kill", "os.killpg") and args[0] not in (0, os.getpid()):
        block(SIGNAL)
    elif event == "ctypes.dlsym" and not Watch.confined and not str(args[1]).startswith("Py"):
        block("call C through ctypes")


class NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, _: Any) -> NoReturn:
        block(STDIN)


def interrupt(_: int, frame: FrameType | None) -> None:
    """Raises only below `limited`. An import gets more time, or it would be as slow in every call."""
    innermost = frame
    while frame and frame.f_code is not limited.__code__:
        frame = frame.f_back
    # The import may have ended just now, so the time starts once more after it.
    was_importing, Watch.importing = Watch.importing, is_importing(innermost)
    if frame and (Watch.importing or was_importing):
        signal.setitimer(signal.ITIMER_REAL, frame.f_locals["seconds"], AGAIN)
        Watch.on_slow_import()
    elif frame and frame is not innermost:
        Watch.expired = True
        raise Interrupted()


def limited(work: Callable[[], Any], seconds: float) -> Any:
    """Runs `work`, and interrupts it again and again once its time is up."""
    Watch.blocked, Watch.expired, Watch.importing = "", False, False
    try:
        if TIMED:
            signal.setitimer(signal.ITIMER_REAL, seconds, AGAIN)
        return work()
    finally:
        if TIMED:
            signal.setitimer(signal.ITIMER_REAL, 0)


def limit_memory(size: int) -> None:
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
    except (ImportError, OSError, ValueError):
        pass


def install(memory: int, scratch: str, confined: bool) -> None:
    Watch.scratch, Watch.confined = os.path.join(scratch, ""), confined
    limit_memory(memory)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    no_input = io.TextIOWrapper(io.BufferedReader(NoInput()))
    vars(sys).update(stdin=no_input, __stdin__=no_input)
    if TIMED:
        signal.signal(signal.SIGALRM, interrupt)
    if os.name == "posix":
        import _posixsubprocess

        # These raise no audit event.
        fork_exec = _posixsubprocess.fork_exec

        def start(*args: Any) -> int:
            check(PROCESS)
            return fork_exec(*args)

        vars(_posixsubprocess).update(fork_exec=start)
        os.mkfifo = os.mknod = lambda *_, **__: block(WRITE)
    with contextlib.suppress(ImportError):
        guard_sqlite()
    sys.addaudithook(audit)
