"""Runs `python -m MODULE` in the fork of a process that has done the imports, which are most of a small crawl.

That process runs nothing, so each fork has a fresh state. `test_imports` finds the faults that a cold start would.
"""

import gc
import json
import os
import runpy
import signal
import subprocess
import sys
from importlib import import_module
from itertools import chain
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

PACKAGES = ("dupcrawl", "scrapy.commands", "scrapy.downloadermiddlewares", "scrapy.spidermiddlewares")
LIBRARIES = (
    *("psycopg2", "scrapy.cmdline", "scrapy.core.engine", "scrapy.core.downloader.handlers.http11"),
    *("scrapy.exporters", "scrapy.extensions.feedexport", "scrapy.extensions.throttle", "scrapy.utils.request"),
)
_idle_parents = []


def run_forked(command, cwd, env, timeout, merges_output=False):
    """As `subprocess.run` with captured text, for a command that begins with `python -m`."""
    if not hasattr(os, "fork"):
        stderr = subprocess.STDOUT if merges_output else subprocess.PIPE
        return subprocess.run(
            command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True, timeout=timeout
        )
    with TemporaryDirectory() as folder:
        files = [Path(folder, "out"), Path(folder, "out" if merges_output else "err")]
        status = _Fork(command, cwd, env, timeout, files).wait()
        return subprocess.CompletedProcess(command, status, *(file.read_text("utf-8") for file in files))


def start_forked(command, cwd, env, timeout):
    """As `subprocess.Popen` with all output in one pipe. The process ends after `timeout`, whatever `wait` is told."""
    if not hasattr(os, "fork"):
        return subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    with TemporaryDirectory() as folder:
        os.mkfifo(pipe := Path(folder, "out"))
        fork = _Fork(command, cwd, env, timeout, [pipe, pipe])
        fork.stdout = pipe.open(encoding="utf-8")
    return fork


class _Fork:
    def __init__(self, command, cwd, env, timeout, files):
        self._parent = _idle_parents.pop() if _idle_parents else _start_parent(env)
        order = {"words": command[2:], "cwd": str(cwd), "env": env, "timeout": timeout, "files": list(map(str, files))}
        self.pid, self.returncode = self._ask(json.dumps(order)), None

    def _ask(self, line):
        print(line, file=self._parent.stdin, flush=True)
        return int(self._parent.stdout.readline())

    def wait(self, timeout=None):
        if self.returncode is None:
            self.returncode = self._ask("wait")
            _idle_parents.append(self._parent)
        return self.returncode

    def communicate(self, timeout=None):
        printed = self.stdout.read()
        self.__exit__()
        return printed, None

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stdout.close()
        self.wait()


def stop_parents():
    while _idle_parents:
        _idle_parents.pop().communicate()


def _start_parent(env):
    command = [sys.executable, "-m", __name__]
    return subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def modules_of(package):
    found = walk_packages(import_module(package).__path__, f"{package}.")
    return [module.name for module in found if not module.name.endswith(".__main__")]


def _serve():
    for name in chain(LIBRARIES, *map(modules_of, PACKAGES)):
        import_module(name)
    gc.freeze()  # or each child would copy every page of memory to look at it
    for line in sys.stdin:
        child = os.fork()
        if not child:
            _become(**json.loads(line))
            return
        print(child, flush=True)
        sys.stdin.readline()  # until then the child keeps its id, even if it has ended
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become(words, cwd, env, timeout, files):
    signal.alarm(timeout)
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    opened = {path: os.open(path, os.O_WRONLY | os.O_CREAT) for path in set(files)}
    for stream, path in zip((sys.stdout, sys.stderr), files, strict=True):
        os.dup2(opened[path], stream.fileno())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[0], sys.argv = cwd, words
    runpy.run_module(words[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
