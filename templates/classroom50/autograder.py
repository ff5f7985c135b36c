"""Classroom 50's entry point: unpacks the instructor's grader, and grades the checkout with it.

It exits with 0 whatever the score. Any other status is a fault of the machine, and leaves no result.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# More options, as for `warplab grade`: "--seed", "7", say.
OPTIONS: list[str] = []

# Labs whose answer `warplab explain` draws, as in "02-tree-reduction". To attach such a page to the
# grade, add explain-02-tree-reduction.html to the assignment's release_assets.
EXPLAIN: list[str] = []

RESULT_FILES = ("result.json", "release-body.md")

# The job's token can write to the repository, so only what is named here is passed on.
VARIABLES = """
    CLASSROOM ASSIGNMENT ASSIGNMENT_TYPE OWNER SUBMISSION_TAG COMMIT_URL RELEASE_URL REVIEW_URL
    PATH HOME LANG TMPDIR CXX PKG_CONFIG_PATH LD_LIBRARY_PATH CUDA_HOME CUDA_VISIBLE_DEVICES
    WARPLAB_CLANG WARPLAB_CACHE WARPLAB_READABLE XDG_DATA_HOME http_proxy https_proxy no_proxy
""".split()


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def draw(lab: str, launcher: list[str], environment: dict[str, str]) -> None:
    """Writes the lab's page if it can. The grade stands without it."""
    page = Path(f"explain-{lab}.html")
    remove(page)
    # The page quotes the answer, so a link must not lead it to another file.
    answer = Path.cwd() / "labs" / lab / "kernel.cu"
    if os.path.realpath(answer) != str(answer):
        return
    command = ["timeout", "60", *launcher, "explain", lab, "--from", ".", "-o", str(page)]
    # Its output quotes the student, and so stays out of the log.
    subprocess.run(command, env=environment, capture_output=True, check=False)


def main() -> int:
    # First of all, so that no failure below leaves a result that the student committed.
    for name in RESULT_FILES:
        remove(Path(name))

    bundle = Path(os.environ.get("CLASSROOM50_BUNDLE_DIR") or Path(__file__).parent)
    launcher = ["bash", str(bundle / "kit" / "warplab")]
    environment = {name: os.environ[name] for name in VARIABLES if name in os.environ}
    for arguments in (["prepare"], ["autograde", "classroom50", *OPTIONS]):
        if subprocess.run(launcher + arguments, env=environment, check=False).returncode != 0:
            print("Not graded: the grading machine is at fault, not this submission.")
            return 2
    for lab in EXPLAIN:
        draw(lab, launcher, environment)
    return 0


if __name__ == "__main__":
    sys.exit(main())
