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
    *("datasketch", "psycopg2", "scrapy.cmdline", "scrapy.core.engine", "scrapy.core.downloader.handlers.http11"),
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
    parent = _idle_parents.pop() if _idle_parents else _start_parent(env)
    with TemporaryDirectory() as folder:
        files = [Path(folder, "out"), Path(folder, "out" if merges_output else "err")]
        order = {"words": command[2:], "cwd": str(cwd), "env": env, "timeout": timeout, "files": list(map(str, files))}
        print(json.dumps(order), file=parent.stdin, flush=True)
        status = int(parent.stdout.readline())
        _idle_parents.append(parent)
        return subprocess.CompletedProcess(command, status, *(file.read_text("utf-8") for file in files))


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
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become(words, cwd, env, timeout, files):
    signal.alarm(timeout)
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    for stream, path in zip((sys.stdout, sys.stderr), files, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream.fileno())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[0], sys.argv = cwd, words
    runpy.run_module(words[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
