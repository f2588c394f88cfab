"""The `tagtone` command, which the wheel installs. `python -m tagtone` runs it too."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler could not run until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["tagtone", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
