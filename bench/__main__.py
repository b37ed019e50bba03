"""Measures the headline figures, and writes the tables and the chart from them.

python -m bench DATA         measures, and goes on from where an earlier run stopped
python -m bench --rewrite    writes the tables and the chart from docs/benchmarks.json
"""

import argparse
from pathlib import Path

from .pages import CHART, RESULTS, ROOT, read_results, write_pages

PROGRESS = ROOT / "build" / "benchmarks.json"


def main():
    parser = argparse.ArgumentParser(
        "python -m bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("data", nargs="?", type=Path, help="the folder in docs/benchmarks.md")
    choice.add_argument("--rewrite", action="store_true", help="measure nothing")
    arguments = parser.parse_args()
    if arguments.data:
        from .measure import measure

        measure(arguments.data, PROGRESS)
        PROGRESS.replace(RESULTS)

    from .chart import draw_chart  # after `measure`, which says so if matplotlib is missing

    results = read_results()
    write_pages(results)
    draw_chart(results, CHART)


if __name__ == "__main__":
    main()
