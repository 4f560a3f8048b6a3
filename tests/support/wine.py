"""Windows' own Python and Node under Wine, kept in `.tools/windows` between runs."""

import os
import subprocess
import sys
import tempfile
import tomllib

from support.paths import ROOT

FOLDER = ROOT / ".tools" / "windows"
PROGRAMS = FOLDER / "programs"
PYTHON = PROGRAMS / "python.exe"
NEEDS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
# It links to the whole disk, so it stays out of the project, which linters search.
PREFIX = tempfile.TemporaryDirectory(prefix="playspec-wine-")
# Debian's Wine cannot load the newer wheels that are built with Rust.
OLDER_WHEELS = ("rpds-py==0.18.0", "pydantic==2.7.1", "pydantic-core==2.18.2")


def windows_path(path):
    return "Z:" + str(path.resolve()).replace("/", "\\")


def environment():
    kept = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return kept | {
        "LANG": "C.UTF-8",
        "WINEPREFIX": PREFIX.name,
        "WINEDEBUG": "-all",
        # The first two stop downloads, and numpy needs the last.
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=d;ucrtbase=n,b",
        "WINEPATH": windows_path(PROGRAMS),
        "PYTHONPYCACHEPREFIX": windows_path(FOLDER / "bytecode"),
    }


def install():
    if not (FOLDER / "stamp").is_file() or (FOLDER / "stamp").read_text() != str(NEEDS):
        _install()
        (FOLDER / "stamp").write_text(str(NEEDS))
    _pip_install(FOLDER / "playspec", "--no-deps", "--reinstall", ROOT)
    paths = "\n".join(windows_path(FOLDER / name) for name in ("playspec", "packages"))
    (PROGRAMS / "Lib" / "site-packages" / "playspec.pth").write_text(paths)


def _install():
    FOLDER.mkdir(parents=True, exist_ok=True)
    conda = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*conda, "-p", PROGRAMS, "python=3.11", "nodejs=20"], check=True)
    _pip_install(FOLDER / "packages", "--only-binary", ":all:", *NEEDS, *OLDER_WHEELS)


def _pip_install(target, *arguments):
    uv = [sys.executable, "-m", "uv", "pip", "install", "-q", "--python", sys.executable]
    platform = ["--python-platform", "windows", "--python-version", "3.11"]
    subprocess.run([*uv, *platform, "--target", target, *arguments], check=True)


def start():
    """Wine's services would otherwise start with the first command, and hold its pipes open."""
    for command in (["wineserver", "-p"], ["wineboot", "-i"], ["wine", "winecfg", "-v", "win10"]):
        subprocess.run(command, env=environment(), check=True)


def stop():
    subprocess.run(["wineserver", "-k"], env=environment(), check=False)
