"""A Python program in a pseudo-terminal of 120 by 40 (Unix only)."""

import fcntl
import os
import pty
import random
import re
import select
import struct
import subprocess
import sys
import termios
import time

ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]|\x1b\][^\a]*\a")


class Program:
    def __init__(self, *command: object) -> None:
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        began = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *map(str, command)], stdin=child, stdout=child, stderr=child
        )
        os.close(child)
        self.wait("help")
        self.launch = 1000 * (time.perf_counter() - began)

    def wait(self, text: str | None, seconds: float = 120) -> None:
        """Until `text` is drawn. With None, for the whole time."""
        data, deadline = b"", time.perf_counter() + seconds
        while select.select([self.fd], [], [], max(deadline - time.perf_counter(), 0))[0]:
            data += os.read(self.fd, 1 << 16)
            if text and text in ESCAPES.sub("", data.decode(errors="ignore")):
                return
        if text:
            drawn = " ".join(ESCAPES.sub("", data.decode(errors="ignore")).split())
            raise SystemExit(f"{text!r} never appeared. The last drawing was: {drawn[-500:]}")

    def press(self, keys: str) -> None:
        """Keys are separated by bars, and each is given time to take effect."""
        for key in filter(None, keys.split("|")):
            os.write(self.fd, key.encode())
            self.wait(None, 0.4)

    def timed(self, key: str, shown: str) -> float:
        """Milliseconds."""
        began = time.perf_counter()
        os.write(self.fd, key.encode())
        self.wait(shown)
        return 1000 * (time.perf_counter() - began)

    def typing(self, count: int) -> list[float]:
        times = []
        for number in range(count):
            letter = chr(0x100 + number)  # one that is not on the screen yet
            times.append(self.timed(letter, letter))
            self.wait(None, random.uniform(0.05, 0.15))
        return times

    def quit(self) -> None:
        os.write(self.fd, b"\x11")
        while self.process.poll() is None:
            try:
                self.wait(None, 0.1)
            except OSError:  # the terminal has closed
                self.process.wait()
