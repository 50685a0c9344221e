"""Publish Caylus, and time a first visit in Chromium against `bailli check caylus` as the first release ran it.

`python -m benchmarks.site`. It needs git, and what `make test` installs. The exit status is 1 if a target is missed.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.measuring import released
from tests.browsers import file_server, launched

ROOT = Path(__file__).parents[1]
REPEATS = 5
MOST_TIMES, MOST_BYTES = 10, 30_000_000


def seconds_to_check(release: Path) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "bailli", "check", "caylus"], cwd=release, check=True, capture_output=True)
    return time.perf_counter() - began


def seconds_to_the_first_move(browser: Browser, address: str) -> float:
    """With nothing cached. The visitor seats two people, and starts as soon as the page allows."""
    with browser.new_context(viewport={"width": 1400, "height": 900}, locale="en") as context:
        page, began = context.new_page(), time.perf_counter()
        page.goto(address)
        page.get_by_label("Who plays seat 2").select_option("", timeout=120_000)
        page.click("#start")
        page.wait_for_selector(".prompt.mine")
        return time.perf_counter() - began


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, released() as release, launched() as browser:
        publish = ["publish", "caylus", "-o", folder, "--pyodide", ROOT / "node_modules" / "pyodide"]
        subprocess.run([sys.executable, "-m", "bailli", *publish], check=True, capture_output=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        seconds_to_check(release)  # this fills its caches
        with file_server(folder) as address:
            pairs = [(seconds_to_the_first_move(browser, address), seconds_to_check(release)) for _ in range(REPEATS)]
    ours, peer = map(statistics.median, zip(*pairs, strict=True))
    ratios = [visit / check for visit, check in pairs]
    ratio = statistics.median(ratios)
    print(f"first move {ours:.1f} s, check {peer:.2f} s: {ratio:.1f}x ({min(ratios):.1f} to {max(ratios):.1f})")
    print(f"folder {size / 1e6:.1f} MB")
    missed = ratio > MOST_TIMES or size >= MOST_BYTES
    print(f"targets: at most {MOST_TIMES}x, and under {MOST_BYTES / 1e6:.0f} MB: {'MISSED' if missed else 'met'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
