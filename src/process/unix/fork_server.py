"""Stands in for `python3 SCRIPT`: starts once, compiles the script, and forks for each run.

It is run as `python3 -c THIS SCRIPT`, and servers.rs describes its protocol. No line of the script
runs before the fork, so each run has fresh state. If anything goes wrong before the greeting,
casemill starts the script in the ordinary way.
"""

import sys

# `-c` has put the current folder there. A `select.py` in it must not be run in place of the library's.
sys.path.remove("")

import _ast
import _socket
import _thread
import atexit
import gc
import os
import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# These may be imported before the fork. They start no thread and keep no stream, and `random` seeds
# itself anew in each fork.
SAFE_MODULES = {
    "__future__", "array", "bisect", "cmath", "collections", "collections.abc", "copy",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "io",
    "itertools", "math", "operator", "queue", "random", "re", "statistics", "string", "threading",
    "time", "types", "typing",
}

# So many forks are made at a time.
BATCH = 8

# The server leads a process group, in which the forks wait for their turn.
GROUP = os.getpid()
SIGKILL = 9


def preload(tree: _ast.Module) -> None:
    """Imports the safe modules among those that the script imports at its top level."""
    for statement in tree.body:
        names = []
        if isinstance(statement, _ast.Import):
            names = [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom) and statement.level == 0:
            names = [statement.module or ""]
        for name in names:
            if name in SAFE_MODULES:
                __import__(name)


def modules_in(folder: str) -> "set[str]":
    """The names that an import could find in the folder."""
    return {
        name.partition(".")[0]
        for name in os.listdir(folder)
        if name.endswith((".py", ".pyc", ".so")) or os.path.isfile(f"{folder}/{name}/__init__.py")
    }


def prepare(script: str) -> "CodeType":
    """Compiles the script, and gives it its own search path."""
    path = os.path.join(os.getcwd(), script)
    with open(path, "rb") as file:
        tree = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    preload(tree)
    folder = os.path.dirname(os.path.realpath(path))
    if modules_in(folder) & set(sys.modules):
        # An ordinary start might take a `heapq.py` beside the script for the library's module.
        sys.exit(1)
    sys.path.insert(0, folder)
    return compile(tree, path, "exec")


def new_main_module(path: str) -> "dict[str, object]":
    """Gives its globals. It is made after the fork, so that the collector does not pass over it."""
    module = sys.modules["__main__"] = type(sys)("__main__")
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
    vars(module).update(__annotations__={}, __builtins__=sys.modules["builtins"], __cached__=None)
    vars(module).update(__file__=path, __loader__=loader)
    return vars(module)


def serve() -> None:
    """Returns only in a fork, which by then has the streams and the arguments of one run."""
    socket = _socket.socket(fileno=os.dup(1))
    # The fork that reads a byte from `turns` takes the next request. The byte counts the forks that
    # are left, and the last one asks for more through `refills`.
    turns, refills = os.pipe(), os.pipe()
    events = select.poll()
    events.register(refills[0], select.POLLIN)
    events.register(socket, select.POLLHUP)
    # The collector would otherwise write to every object, and each fork would copy all their pages.
    gc.freeze()
    socket.sendall(b"casemill")
    while not fork_batch():
        os.write(turns[1], bytes([BATCH]))
        if events.poll() != [(refills[0], select.POLLIN)]:
            # casemill has gone.
            os.killpg(GROUP, SIGKILL)
        os.read(refills[0], 1)

    left = os.read(turns[0], 1)[0] - 1
    length, control, _, _ = socket.recvmsg(4, _socket.CMSG_SPACE(12))
    if not control:
        os._exit(0)
    request = socket.recv(int.from_bytes(length, sys.byteorder), _socket.MSG_WAITALL)
    os.setpgid(0, 0)
    os.write(turns[1] if left else refills[1], bytes([left]))
    socket.sendall(os.getpid().to_bytes(4, sys.byteorder) + bytes(4))

    streams = list(memoryview(control[0][2]).cast("i"))
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for descriptor in [*streams, *turns, *refills, socket.detach()]:
        os.close(descriptor)
    # The executable, the end of the variables and the interpreter come first.
    sys.argv[:] = map(os.fsdecode, request.split(b"\0")[3:-1])


def fork_batch() -> bool:
    """True in the new forks. The process that makes them exits, so that casemill adopts them."""
    middle = os.fork()
    if middle == 0:
        for _ in range(BATCH):
            if os.fork() == 0:
                return True
        os._exit(0)
    if os.waitpid(middle, 0)[1] != 0:
        os.killpg(GROUP, SIGKILL)
    return False


def execute(code: "CodeType") -> None:
    """Runs the script, and returns if the exit status is to be 0."""
    try:
        exec(code, new_main_module(code.co_filename))  # noqa: S102
    except SystemExit as request:
        if request.code is not None and not (isinstance(request.code, int) and request.code == 0):
            raise
    except Exception as error:  # noqa: BLE001
        # The first frame is this function's.
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def exit_quickly() -> None:
    """Takes the steps of Python's shutdown that a script can notice, and skips the rest.

    The rest frees the interpreter's own objects, which takes twice as long as a small run. It is not
    skipped if an object is left that might act when it is freed, such as a file with a buffer.
    """
    try:
        flush()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        del sys.modules["__main__"]
        gc.collect()
        if not any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
            flush()
            os._exit(0)
    except Exception:  # noqa: BLE001
        # Python meets the same error again, and deals with it in its own way.
        return


def flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()


def main() -> None:
    code = prepare(sys.argv[1])
    module_count, has_succeeded = len(sys.modules), False

    # Python calls it after it has waited for the script's threads and called the script's handlers.
    @atexit.register
    def at_exit() -> None:
        # A module that the script imported may have work of its own to do at the end.
        if has_succeeded and len(sys.modules) == module_count:
            exit_quickly()

    handler_count = atexit._ncallbacks()
    serve()
    execute(code)
    has_succeeded = True
    # With no thread or handler to wait for, the start of Python's shutdown can be skipped too. It
    # writes to many pages, which a fork must copy.
    if _thread._count() == 0 and atexit._ncallbacks() == handler_count:
        at_exit()


main()
