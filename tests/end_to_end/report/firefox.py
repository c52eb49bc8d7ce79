"""Drives Debian's Firefox through Marionette, since Playwright needs a build of its own."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from tests.support.programs import require, wait_until

# Marionette turns off updates and telemetry too, but only once it has started.
_PREFERENCES = {
    "marionette.port": 0,
    "network.manage-offline-status": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "browser.startup.page": 0,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
_RESPONSE = 1


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._sent = 0
        self._receive()
        self.send("NewSession")

    def send(self, command, **parameters):
        self._sent += 1
        message = json.dumps([0, self._sent, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        kind, number, error, result = self._receive()
        assert (kind, number, error) == (_RESPONSE, self._sent, None)
        return result.get("value") if isinstance(result, dict) else result

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)) not in (b":", b""):
            length += digit
        return json.loads(self._stream.read(int(length)))

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def wait_for(self, expression):
        return wait_until(lambda: self.evaluate(expression))

    def open(self, audit, place=""):
        self.send("Navigate", url="about:blank")
        self.send("Navigate", url=(audit.out / "report.html").as_uri() + place)
        self.wait_for("document.querySelector('body[data-ready]') && !document.querySelector('[aria-busy]')")

    def click(self, selector):
        (element,) = self.send("FindElement", using="css selector", value=selector).values()
        self.send("ElementClick", id=element)

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.textContent")


@contextmanager
def firefox(folder):
    """Its profile, home and temporary files are all in `folder`."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = [require("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", folder]
    environment = os.environ | {"HOME": str(folder), "TMPDIR": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"}
    port_file = folder / "MarionetteActivePort"

    def port():
        assert process.poll() is None, (folder / "log").read_text()
        return port_file.exists() and int(port_file.read_text() or 0)

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            with socket.create_connection(("127.0.0.1", wait_until(port)), timeout=120) as connection:
                yield Firefox(connection)
        finally:
            process.kill()
