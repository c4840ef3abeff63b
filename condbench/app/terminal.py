"""Textual's driver for Unix, made to survive what a real link sends."""

import os
import select
import signal
import sys
from codecs import getincrementaldecoder
from contextlib import suppress

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message


class Terminal(LinuxDriver):
    def start_application_mode(self) -> None:
        self._file = sys.__stdout__  # Textual's choice, standard error, may be sent to a log
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        """Textual's own loop dies of a byte that is not UTF-8, and spins on a lost terminal."""
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("ignore").decode
        while not self.exit_event.is_set():
            events: list[Message] = []
            if select.select([self.fileno], [], [], 0.05)[0]:
                data = b""
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    os._exit(128 + signal.SIGHUP)  # there is no terminal left to restore
                if text := decode(data):
                    events += parser.feed(text)
            for event in (*events, *parser.tick()):
                self.process_message(event)
