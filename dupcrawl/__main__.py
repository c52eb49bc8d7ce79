"""The `dupcrawl` command's entry point."""

import os
import signal
import sys


def main() -> int:
    # The imports take a moment. A KeyboardInterrupt inside them would end in a traceback, or in an ImportError.
    on_ctrl_c = signal.getsignal(signal.SIGINT)
    if on_ctrl_c is signal.default_int_handler:
        signal.signal(signal.SIGINT, _quit)
    from dupcrawl.processes import collect_garbage_seldom

    collect_garbage_seldom()
    from dupcrawl.cli.main import main as run_command

    signal.signal(signal.SIGINT, on_ctrl_c)
    return run_command()


def _quit(*_: object) -> None:
    print("Stopped by Ctrl-C.", file=sys.stderr, flush=True)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(main())
