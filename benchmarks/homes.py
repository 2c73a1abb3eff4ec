"""One fault of a home recording at a time: does the VOT hold, a native pass, and the wrong twin fail?"""

from testbed.dev import limit, percent, print_table
from testbed.faults import trials


def main() -> None:
    outcomes = trials(limit(__doc__, 2000))
    header = ["Fault", "VOT within 10 ms", "Initial passed", "Aspiration caught"]
    print_table(header, ([name, *map(percent, each)] for name, each in outcomes.items()))


if __name__ == "__main__":
    main()
