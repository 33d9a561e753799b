"""The `latchwork` command, in a process of its own."""

import gc
import signal
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def run() -> None:
    # Imports and rooms make many objects that last, and looking among them for garbage, as they
    # come and again at exit, takes a tenth of a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # To be ended as by Ctrl-C leaves no draft of a file behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from latchwork.cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":  # Worker processes import this too.
    run()
