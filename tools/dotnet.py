"""Compiles C# 9 for the tests and the benchmark, without `dotnet build`, which needs NuGet."""

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

RUNTIMES = ("dotnet", "mono")

_HOME = Path(__file__).resolve().parents[1] / ".tools" / "dotnet" / "lib" / "dotnet"
_MONO_LIBRARIES = [f"/usr/lib/mono/4.5/{it}.dll" for it in ("mscorlib", "System", "System.Core")]
# The compiler is gone before compiling it anew, or a collector for each core, would pay.
_SETTINGS = {
    "TieredPGO": "0",
    "TC_CallCountThreshold": "FFFF",
    "gcServer": "0",
    "gcConcurrent": "0",
}


def compile_csharp(
    output: Path, sources: Iterable[Path], *flags: str, runtime: str = "dotnet"
) -> list[str]:
    """Against .NET Standard 2.0 or Mono's libraries, with no warning. Gives the command to run."""
    sdk = max((_HOME / "sdk").glob("*"), default=None)
    if sdk is None:
        raise RuntimeError(f"there is no .NET SDK in {_HOME}: `nox -s tests` installs one")
    libraries = _MONO_LIBRARIES if runtime == "mono" else [f"{sdk}/ref/netstandard.dll"]
    command = [f"{_HOME}/dotnet", f"{sdk}/Roslyn/bincore/csc.dll", "-nologo", "-noconfig"]
    command += ["-nostdlib", "-langversion:9", "-warnaserror", "-optimize", f"-out:{output}"]
    command += [*flags, *(f"-r:{it}" for it in libraries), *map(str, sources)]
    environment = os.environ | {f"DOTNET_{name}": it for name, it in _SETTINGS.items()}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=900)
    if done.returncode:
        raise RuntimeError(done.stdout[:5000] + done.stderr[:5000])
    if runtime == "mono":
        return ["mono", str(output)]
    framework = {"name": "Microsoft.NETCore.App", "version": "8.0.0"}
    config = {"runtimeOptions": {"framework": framework, "rollForward": "Major"}}
    output.with_suffix(".runtimeconfig.json").write_text(json.dumps(config), encoding="utf-8")
    return [f"{_HOME}/dotnet", str(output)]
