"""readme.py BUILD_FOLDER: runs the README's examples, and checks that the files that the manual links to exist."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
README = (SOURCE / "README.md").read_text()
WINDOW_SECONDS = 5
TIMED_OUT = 124  # the exit status of timeout(1)


def blocks(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.MULTILINE | re.DOTALL)


def run_examples(folder: Path) -> list[str]:
    """Runs each shell line of the README that uses build/, and returns the failures.

    A line that opens a window passes if the window is still open after a few seconds.
    """
    lines = [line for block in blocks("sh") for line in block.splitlines() if re.search(r"\bbuild/", line)]
    failures = [] if lines else ["the README has no examples"]
    for line in lines:
        print("$", line, flush=True)
        command, expected = ["bash", "-eo", "pipefail", "-c", line], 0
        if "ballpit view" in line:
            command, expected = ["xvfb-run", "-a", "timeout", str(WINDOW_SECONDS), *command], TIMED_OUT
        status = subprocess.run(command, cwd=folder).returncode
        if status != expected:
            failures.append(f"exit status {status} from: {line}")
    return failures


def broken_links() -> list[str]:
    return [f"{page.name} links to {target}, which is missing"
            for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]
            for target in re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", page.read_text())
            if not (page.parent / target).exists()]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "build").symlink_to(Path(sys.argv[1]).resolve())
        for name in "examples", "include":
            (folder / name).symlink_to(SOURCE / name)
        failures = run_examples(folder) + broken_links()
    if blocks("c") != [(SOURCE / "examples/first.c").read_text()]:
        failures.append("the README's program is not examples/first.c")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
