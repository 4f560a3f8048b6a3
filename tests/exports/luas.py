"""Each Lua, with driver.lua running in it."""

from pathlib import Path

from playspec._codegen import lua
from support.exports import Driver, answers_to, differences

LUAS = ("lua5.1", "luajit", "lua5.4")


class Luas:
    def __init__(self, folder):
        script, runtime = (
            Path(__file__).with_name("driver.lua"),
            Path(lua.__file__).parent / "runtime",
        )
        self._drivers = {name: Driver(name, script, runtime) for name in LUAS}
        self._file = folder / "game.lua"

    def loaded(self, spec):
        """Each one's name and `request`, with the spec's export loaded."""
        self._file.write_text(lua.write_module(spec), "utf-8")
        for name, driver in self._drivers.items():
            assert driver.request({"cmd": "load", "file": str(self._file)})["ok"]
            yield name, driver.request

    def close(self):
        for driver in self._drivers.values():
            driver.close()


def wrong_runs(luas, spec, requests):
    answers = answers_to(spec, requests)
    assert not any("error" in reply for _, reply in answers)
    return [f"{name}: {it}" for name, ask in luas.loaded(spec) for it in differences(ask, answers)]
