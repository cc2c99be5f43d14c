"""Drives the page in Chromium, from a file: address, with real input events."""

import io
import json
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from support.program import wait_until
from viewer.pictures import load

PAGE = Path(os.environ["PAGE"]).resolve()
FLAGS = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run",
         "--host-resolver-rules=MAP * ~NOTFOUND"]

# Runs before the page's own scripts, and keeps what they log.
LISTENER = "window.logged = []; const log = console.log; console.log = (text) => (logged.push(text), log(text));"


class Browser:
    def __init__(self, *flags):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [*FLAGS, *flags, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.send("Page.addScriptToEvaluateOnNewDocument", source=LISTENER)

    def close(self):
        self.driver.quit()

    def send(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def resize(self, width, height, density=1):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=density,
                  mobile=False)

    def open(self, query, width, height):
        self.resize(width, height)
        self.driver.get(f"{PAGE.as_uri()}?{query}")

    def failure(self):
        """Waits for a failure, and returns as much of its message as can be seen."""
        wait_until(lambda: self.evaluate("page.failed"), "a failure")
        return self.driver.find_element("id", "message").text

    def await_value(self, expression, *arguments):
        """Waits for a script's value to be true, but not once the page has failed."""
        def value():
            if self.evaluate("page.failed"):
                raise AssertionError(self.failure())
            return self.evaluate(expression, *arguments)
        return wait_until(value, f"{expression} {arguments}")

    def await_title(self, words):
        self.await_value("document.title.includes(arguments[0])", words)

    def state(self):
        """Returns the JSON that the page logs after the steps that its URL asked for."""
        return json.loads(self.await_value("logged[0]"))

    def complaints(self):
        """The console's errors and warnings since the last call. WebGL reports its errors as warnings."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] in ("SEVERE", "WARNING") and "GPU stall due to ReadPixels" not in entry["message"]]

    def picture(self):
        return load(io.BytesIO(self.driver.get_screenshot_as_png()))

    def keys(self, *keys, control=False):
        """Presses keys. Each is a character, a name such as Escape, or a character and its physical key's code."""
        for key in keys:
            key, code = key if isinstance(key, tuple) else (key, "")
            for kind in ("keyDown", "keyUp"):
                self.send("Input.dispatchKeyEvent", type=kind, key=key, code=code, modifiers=2 * control)

    def mouse(self, kind, place, **more):
        self.send("Input.dispatchMouseEvent", type=kind, x=place[0], y=place[1], **more)

    def drag(self, *places):
        self.mouse("mousePressed", places[0], button="left", clickCount=1)
        for place in places[1:]:
            self.mouse("mouseMoved", place, button="left", buttons=1)
        self.mouse("mouseReleased", places[-1], button="left", clickCount=1)

    def touch(self, *moments):
        """Makes one touch gesture. Each moment lists the positions of all the fingers."""
        for index, places in enumerate(moments):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            self.send("Input.dispatchTouchEvent", type="touchMove" if index else "touchStart", touchPoints=points)
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def drop(self, path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.send("Input.dispatchDragEvent", type=kind, x=200, y=100, data=data)

    def choose(self, path):
        """Chooses a file in the browser's file dialog."""
        self.driver.find_element("tag name", "input").send_keys(str(path))
