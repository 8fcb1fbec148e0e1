"""Headless Chromium and Firefox, each driven through its own protocol: open a file, run a script, print."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time

A4_CM = (21.0, 29.7)
PATIENCE_S = 300


class Browser:
    def start(self, command, folder, **keywords):
        env = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
        self.process = subprocess.Popen(
            command,
            env={**env, "HOME": str(folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **keywords,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process, self.link, self.stream:
            self.process.terminate()


class Chromium(Browser):
    """The DevTools protocol: JSON that ends in a zero byte, read from descriptor 3 and written to 4."""

    program = shutil.which("chromium") or shutil.which("chromium-browser")

    def __init__(self, folder):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
        flags += ["--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"]
        flags += ["--allow-file-access-from-files", f"--user-data-dir={folder}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self.link, theirs = socket.socketpair()
        with theirs:
            self.start(["sh", "-c", 'exec "$@" 3<&0 4<&0', "sh", self.program, *flags], folder, stdin=theirs)
        self.link.settimeout(PATIENCE_S)
        self.stream = self.link.makefile("rb")
        self.unread, self.session = b"", {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        self.call("Page.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.stream.read1(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, **params):
        self.link.sendall(
            json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0"
        )
        while "id" not in (reply := self.receive()):
            pass
        assert "error" not in reply and "exceptionDetails" not in reply["result"], reply
        return reply["result"]

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        while not self.evaluate(f"location.href == '{path.as_uri()}' && document.readyState == 'complete'"):
            time.sleep(0.05)

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def print_on_a4(self):
        width, height = (length / 2.54 for length in A4_CM)
        return base64.b64decode(self.call("Page.printToPDF", paperWidth=width, paperHeight=height)["data"])


class Firefox(Browser):
    """Marionette: JSON after its length and a colon, on a local port that Firefox chooses."""

    program = shutil.which("firefox-esr") or shutil.which("firefox")

    def __init__(self, folder):
        settings = {
            "marionette.port": 0,
            "network.dns.disabled": True,
            "security.fileuri.strict_origin_policy": False,
        }
        (folder / "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
        )
        self.start([self.program, "--headless", "--marionette", "--profile", folder], folder)
        port = folder / "MarionetteActivePort"
        deadline = time.monotonic() + PATIENCE_S
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.05)
        self.link = socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE_S)
        self.stream = self.link.makefile("rb")
        self.receive()  # its greeting
        self.call("WebDriver:NewSession")

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, method, **params):
        message = json.dumps([0, 1, method, params]).encode()
        self.link.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value")

    def open(self, path):
        self.call("WebDriver:Navigate", url=path.as_uri())

    def evaluate(self, expression):
        return self.call(
            "WebDriver:ExecuteScript", script=f"return {expression}", args=[], scriptTimeout=None
        )

    def print_on_a4(self):
        page = {"width": A4_CM[0], "height": A4_CM[1]}
        return base64.b64decode(self.call("WebDriver:Print", page=page, shrinkToFit=False))
