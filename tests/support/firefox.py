"""A playthrough in the system's Firefox: `python -m support.firefox SPEC`.

It needs the Playwright that `nox -s deep` puts in .tools/firefox, first on the path.
"""

import json
import shutil
import sys
from contextlib import closing
from dataclasses import asdict

from playspec.spec import load
from playspec.web._browser import Browser
from playspec.web._playthrough.findings import Plan
from playspec.web._playthrough.runner import play_through

# Pages come from files, so no name needs looking up and no service needs asking.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
}


class Firefox(Browser):
    async def _launch(self):
        self._playwright = self._playwright or await self._start_driver()
        return await self._playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=shutil.which("firefox-esr") or shutil.which("firefox"),
            firefox_user_prefs=OFFLINE,
        )


if __name__ == "__main__":
    with Firefox() as browser:
        with closing(browser.open_tab()) as tab:
            agent = tab.evaluate("navigator.userAgent")
        plans = [Plan(7, max_steps=25)]
        runs = [it for path in sys.argv[1:] for it in play_through(browser, load(path), plans)]
    print(json.dumps({"agent": agent, "runs": [asdict(run) for run in runs]}))
