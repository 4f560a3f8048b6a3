"""Every job of the project. All sessions share the `.venv` that `bootstrap.py` makes."""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

import nox

sys.path.insert(0, str(Path(__file__).resolve().parent))
import bootstrap

nox.options.default_venv_backend = "none"
nox.options.sessions = ["lint", "types", "tests", "gate"]

EXAMPLES = sorted(path.parent.as_posix() for path in Path("examples").rglob("play_spec.json"))
# `deep` checks it, and `gate` does not, to keep CI short.
SLOW_EXAMPLE = "examples/dungeon_sweeper"
PORT_ENGINES = ("lua5.1", "lua5.4", "luajit", "godot3-server")
# Only 1.60 to 1.64 drive a Firefox that is not Playwright's own build.
FIREFOX_PLAYWRIGHT = "1.64.1"
DOTNET = bootstrap.ROOT / ".tools" / "dotnet"
NUNIT = Path("/usr/lib/cli/nunit.framework-2.6.3")


@functools.cache
def build() -> None:
    bootstrap.install_packages()
    bootstrap.run("npm", "run", "--silent", "build")


def browser_starts() -> bool:
    probe = [bootstrap.PYTHON, "-m", "playspec.cli", "run", EXAMPLES[0], "--host", "web"]
    return subprocess.run(probe, capture_output=True).returncode != 3


@functools.cache
def install_browser() -> None:
    """Keeps a browser that is there; else takes Playwright's own, else Debian's."""
    build()
    if browser_starts():
        return
    subprocess.call([bootstrap.PYTHON, "-m", "playwright", "install", "--only-shell", "chromium"])
    if not browser_starts():
        bootstrap.apt_install("chromium", "fonts-noto-color-emoji")


def install_hosts() -> None:
    """The browser, and the engines that the ports, the exports and the kernel are tested in."""
    install_browser()
    if missing := [engine for engine in PORT_ENGINES if shutil.which(engine) is None]:
        bootstrap.apt_install(*missing)
    if shutil.which("jsc") is None:
        bootstrap.apt_install("libjavascriptcoregtk-4.0-bin")
    install_csharp()


def install_firefox() -> None:
    """The system's Firefox, and apart from the project's packages a Playwright that drives it."""
    if not (shutil.which("firefox-esr") or shutil.which("firefox")):
        bootstrap.apt_install("firefox-esr")
    target = bootstrap.ROOT / ".tools" / "firefox"
    if not (target / f"playwright-{FIREFOX_PLAYWRIGHT}.dist-info").is_dir():
        pin = f"playwright=={FIREFOX_PLAYWRIGHT}"
        bootstrap.pip_install("--upgrade", "--target", str(target), pin)


def install_csharp() -> None:
    """The .NET SDK from conda-forge, and Debian's Mono and NUnit."""
    if not DOTNET.is_dir():
        if shutil.which("micromamba") is None:
            sys.exit(f"Install micromamba, which fetches the .NET SDK into {DOTNET}.")
        sources = ["--override-channels", "--channel", "conda-forge"]
        bootstrap.run("micromamba", "create", "-qy", "-p", str(DOTNET), *sources, "dotnet-sdk=10")
    if shutil.which("nunit-console") is None or not NUNIT.is_dir():
        bootstrap.apt_install("mono-runtime", "nunit-console", "libnunit-framework2.6.3-cil")


def install_rivals() -> None:
    """The frameworks that the benchmark races, pinned, and apart from the project's packages."""
    rivals, target = Path("benchmarks/rivals"), bootstrap.ROOT / ".tools" / "rivals"
    pins = [str(rivals / name) for name in ("requirements.txt", "package-lock.json")]

    def install() -> None:
        bootstrap.pip_install("--no-deps", "--upgrade", "--target", str(target), "-r", pins[0])
        bootstrap.run("npm", "ci", "--prefix", str(rivals), "--ignore-scripts", "--no-audit")

    bootstrap.when_changed(pins, target / "stamp", install)


def run(session: nox.Session, program: str, *arguments: str) -> None:
    build()
    path = bootstrap.search_path()
    # The tests start the command hundreds of times, which is slow without cached bytecode.
    environment = {"PATH": path, "PYTHONDONTWRITEBYTECODE": None}
    session.run(shutil.which(program, path=path) or program, *arguments, env=environment)


@nox.session
def validate(session: nox.Session) -> None:
    """Validate every example."""
    run(session, "playspec", "validate", *(session.posargs or EXAMPLES))


@nox.session
@nox.parametrize("host", ["py", "ts", "web"], ids=["py", "ts", "web"])
def conformance(session: nox.Session, host: str) -> None:
    """Check every example on one host, against the reference and the lock."""
    if host == "web":
        install_browser()
    run(session, "playspec", "check", "--hosts", host, *(session.posargs or EXAMPLES))


@nox.session
def gate(session: nox.Session) -> None:
    """The main job: the examples on all three hosts, held to their locks."""
    install_browser()
    quick = [it for it in EXAMPLES if it != SLOW_EXAMPLE]
    run(session, "playspec", "check", "--locked", *(session.posargs or quick))


@nox.session
def playthrough(session: nox.Session) -> None:
    """Play every example's page by real clicks, at three viewports."""
    install_browser()
    for example in EXAMPLES:
        run(
            session,
            "playspec",
            "playthrough",
            example,
            *(session.posargs or ["--max-steps", "200"]),
        )


@nox.session
def report(session: nox.Session) -> None:
    """Write each example's balance report into reports/."""
    install_browser()
    for example in session.posargs or EXAMPLES:
        run(session, "playspec", "report", example, "-o", f"reports/{Path(example).name}.html")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed and memory as ratios; `-- PART` runs one part."""
    install_hosts()
    if not session.posargs or "tic_tac_toe" in session.posargs:
        install_rivals()
    if not session.posargs or "csharp" in session.posargs:
        install_csharp()
    run(session, "python", "-m", "benchmarks", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the TypeScript and Python tests."""
    install_hosts()
    run(session, "npm", "test", "--silent")
    run(session, "pytest", "--numprocesses", "auto", "--dist", "loadfile", *session.posargs)


@nox.session
def deep(session: nox.Session) -> None:
    """Run the long campaigns that `tests` leaves out, 5,000 generated specs among them."""
    install_hosts()
    install_firefox()
    run(session, "pytest", "--numprocesses", "auto", "-m", "deep", *session.posargs)
    if not session.posargs:
        run(session, "playspec", "check", "--locked", SLOW_EXAMPLE)


@nox.session
def windows(session: nox.Session) -> None:
    """Run the main commands on Windows' own Python and Node, under Wine. Needs micromamba."""
    if shutil.which("wine") is None:
        bootstrap.apt_install("wine", "wine64")
    run(session, "pytest", "-m", "windows", "tests/windows", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, formatting and the direction of imports."""
    run(session, "ruff", "check")
    run(session, "ruff", "format", "--check")
    run(session, "lint-imports")
    run(session, "npm", "run", "--silent", "lint")


@nox.session
def types(session: nox.Session) -> None:
    """Type-check all source."""
    run(session, "mypy")
    run(session, "npm", "run", "--silent", "types")


@nox.session
def pin(session: nox.Session) -> None:
    """Pin the Python packages of pyproject.toml in requirements.txt."""
    options = ["--universal", "--python-version", "3.11", "--no-header", "--no-annotate", "-q"]
    sources = ["pyproject.toml", "--group", "dev"]
    run(
        session,
        "uv",
        "pip",
        "compile",
        *sources,
        *options,
        "-o",
        "requirements.txt",
        *session.posargs,
    )
