"""Stops a function's side effects and its endless loops. Against accidents, not hostile code."""
import io
import os
import signal
import sys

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
LOCAL_SOCKET = 1
TIMED = hasattr(signal, "setitimer")


class Interrupted(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


class Watch:
    """What happened during a call, kept here because the function may catch what is raised."""

    blocked = None
    expired = False


def block(what):
    Watch.blocked = Watch.blocked or what
    raise PermissionError("replay does not let a function " + what)


def audit(event, args):
    if event in EVENTS:
        block(EVENTS[event])
    elif event == "open":
        path, _, flags = args
        if path in (0, "/dev/stdin", "/dev/fd/0"):
            block(STDIN)
        if flags & WRITING and not isinstance(path, int):
            if os.fsdecode(path) not in (os.devnull, "/dev/stdout", "/dev/stderr"):
                block(WRITE)
    elif event == "socket.__new__" and args[1] != LOCAL_SOCKET:
        block(NETWORK)
    elif event == "sqlite3.connect" and args[0] != ":memory:":
        block(WRITE)
    elif event in ("os.kill", "os.killpg") and args[0] not in (0, os.getpid()):
        block(SIGNAL)


class NoInput(io.RawIOBase):
    def readable(self):
        return True

    def fileno(self):
        return 0

    def readinto(self, _):
        block(STDIN)


def interrupt(_, frame):
    """Raises only below `limited`. An import may finish, or it would be as slow in every call."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
        if frame and frame.f_code is limited.__code__:
            Watch.expired = True
            raise Interrupted()


def limited(work, seconds):
    """Runs `work`, and interrupts it again and again once its time is up."""
    Watch.blocked, Watch.expired = None, False
    try:
        if TIMED:
            signal.setitimer(signal.ITIMER_REAL, seconds, 0.005)
        return work()
    finally:
        if TIMED:
            signal.setitimer(signal.ITIMER_REAL, 0)


def limit_memory(size):
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
    except (ImportError, OSError, ValueError):
        pass


def install(memory):
    limit_memory(memory)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdin = sys.__stdin__ = io.TextIOWrapper(io.BufferedReader(NoInput()))
    if TIMED:
        signal.signal(signal.SIGALRM, interrupt)
    if os.name == "posix":
        import _posixsubprocess

        # These raise no audit event.
        _posixsubprocess.fork_exec = lambda *_: block(PROCESS)
        os.mkfifo = os.mknod = lambda *_, **__: block(WRITE)
    sys.addaudithook(audit)
