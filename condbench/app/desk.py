"""The bench's state: the open document and the view of it. Whatever changes it says so."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from condbench.app.document import Document
from condbench.design.errors import Place
from condbench.design.table import SettingKey
from condbench.formats.opening import Options
from condbench.machines import MACHINES
from condbench.reader.settings import WrittenSetting
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.scene import Selection
from condbench.scenes.view import View


class Desk:
    def __init__(self, document: Document, view: View, changed: Callable[[], object]) -> None:
        self.document, self.view, self._changed = document, view, changed
        self._options = {document.path: document.options}  # they hold whenever their table is open

    @property
    def study(self) -> SceneBuilder:
        return self.document.study

    @property
    def subject(self) -> Selection:
        return self.study.subject(self.view, self.document.error)

    def see(self, view: View) -> None:
        self.view = view
        self._changed()

    def turn(self, **choices: Any) -> None:
        self.see(replace(self.view, **choices))

    def change(self, head: SettingKey, value: object) -> None:
        self.document.change(WrittenSetting(head, value, Place("")))
        self._changed()

    def open(self, path: Path) -> None:
        """A rule of the user's own goes along to the next table."""
        if path != self.document.path:
            options = self.document.options
            rule = None if options.kind in MACHINES.values() else options.machine
            self.document = Document(path, self._options.get(path, Options(rule)))
            self.see(View())

    def reload(self) -> list[str]:
        groups, group = self.subject.table.group_names, self.subject.group
        dropped = self.document.reload()
        if group not in (now := self.subject.table.group_names):  # most likely renamed
            group = now[min(groups.index(group), len(now) - 1)]
        self.turn(group=group, scroll=0)
        return dropped
