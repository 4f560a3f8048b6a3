"""Compiles C# 9 with the SDK's compiler alone, since a build by `dotnet build` needs NuGet."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
HOME = ROOT / ".tools" / "dotnet" / "lib" / "dotnet"
DOTNET = HOME / "dotnet"
MONO_LIBRARIES = [
    Path("/usr/lib/mono/4.5", f"{it}.dll") for it in ("mscorlib", "System", "System.Core")
]


def _sdk():
    found = sorted((HOME / "sdk").glob("*"))
    assert found, f"there is no .NET SDK in {HOME}: `nox -s tests` installs one"
    return found[-1]


def compile_csharp(output, sources, *flags, runtime="dotnet"):
    """Against .NET Standard 2.0 or Mono's libraries, with no warning. Gives the command to run."""
    libraries = MONO_LIBRARIES if runtime == "mono" else [_sdk() / "ref" / "netstandard.dll"]
    compiler = [DOTNET, _sdk() / "Roslyn" / "bincore" / "csc.dll", "-nologo", "-noconfig"]
    options = ["-nostdlib", "-langversion:9", "-warnaserror", "-optimize", f"-out:{output}", *flags]
    command = [*compiler, *options, *(f"-r:{it}" for it in libraries), *sources]
    # The compiler is gone before profiling it, or a collector for each core, would pay.
    settings = {
        "TieredPGO": "0",
        "gcServer": "0",
        "gcConcurrent": "0",
        "TC_CallCountThreshold": "FFFF",
    }
    environment = os.environ | {f"DOTNET_{name}": it for name, it in settings.items()}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=900)
    assert done.returncode == 0, done.stdout[:5000] + done.stderr[:5000]
    if runtime == "mono":
        return ["mono", output]
    framework = {"name": "Microsoft.NETCore.App", "version": "8.0.0"}
    config = {"runtimeOptions": {"framework": framework, "rollForward": "Major"}}
    Path(output).with_suffix(".runtimeconfig.json").write_text(json.dumps(config))
    return [DOTNET, output]
