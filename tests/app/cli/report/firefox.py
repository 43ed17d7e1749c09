"""Headless Firefox, driven through Marionette, its own remote protocol."""
import base64
import contextlib
import json
import os
import shutil
import socket
import subprocess
import time

# Port 0 lets Firefox choose. The others keep it off the network.
PREFERENCES = {"marionette.port": 0, "network.proxy.type": 0, "network.dns.disabled": True,
               "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False}
CENTIMETRES = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94)}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.ask("WebDriver:NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(error)
        return result

    def print(self, page, pdf, paper):
        width, height = CENTIMETRES[paper]
        self.ask("WebDriver:Navigate", url=page.as_uri())
        printed = self.ask("WebDriver:Print", page={"width": width, "height": height},
                           background=True)
        pdf.write_bytes(base64.b64decode(printed["value"]))


@contextlib.contextmanager
def firefox(profile):
    profile.mkdir()
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in PREFERENCES.items()))
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or "firefox"
    with subprocess.Popen([program, "--headless", "--marionette", "--no-remote", "--profile",
                           profile], env={**os.environ, "HOME": str(profile)},
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            deadline = time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("Firefox has not started")
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 300) as connection:
                with connection.makefile("rwb") as stream:
                    yield Firefox(stream)
        finally:
            process.terminate()
