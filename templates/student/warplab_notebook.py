"""The two commands of labs.ipynb: %%lab saves and grades a kernel, and %explain draws it."""

import hashlib
import html
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

ROOT = Path(__file__).resolve().parent
NOTES = ROOT / ".cache" / "notebook"


@dataclass
class Page:
    """A whole HTML page, shown in a frame so that its styles and keys stay its own."""

    text: str

    def __repr__(self) -> str:
        return "<the page of warplab explain>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe srcdoc="{html.escape(self.text)}" style="{style}"></iframe>'


def warplab(*arguments: str) -> str:
    return subprocess.run(
        ["bash", "warplab", *arguments],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    ).stdout


def save(kernel: Path, text: bytes) -> None:
    """Keeps a copy of the file that it replaces, unless that came from this notebook too."""
    last_saved = NOTES / f"{kernel.parent.name}.cu"
    NOTES.mkdir(parents=True, exist_ok=True)
    old = kernel.read_bytes() if kernel.exists() else text
    if old != text and not (last_saved.exists() and last_saved.read_bytes() == old):
        copy = NOTES / f"{kernel.parent.name}-{hashlib.sha256(old).hexdigest()[:8]}.cu"
        copy.write_bytes(old)
        print(f"The earlier kernel.cu is kept as {copy.relative_to(ROOT)}")
    kernel.write_bytes(text)
    last_saved.write_bytes(text)


def lab(line: str, cell: str) -> None:
    """%%lab LAB [OPTION...]: saves the cell as that lab's kernel.cu, and grades it."""
    name, *options = shlex.split(line) or [""]
    labs = sorted(file.parent for file in ROOT.glob("labs/*/lab.toml"))
    for folder in labs:
        if name.zfill(2) in (folder.name, folder.name.split("-")[0]):
            save(folder / "kernel.cu", cell.encode())
            print(warplab("grade", folder.name, *options), end="")
            return
    print("Name one of these labs after %%lab:", *(folder.name for folder in labs))


def explain(line: str) -> Optional[Page]:
    """%explain LAB [OPTION...]: draws the kernel as it was last saved."""
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        output = warplab("explain", "-o", str(page), *shlex.split(line))
        if page.exists():
            return Page(page.read_text(encoding="utf-8"))
    print(output, end="")
    return None


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(lab, "cell")
    shell.register_magic_function(explain, "line")
