"""A table with all that has been worked out from it. Only this starts simulations for a screen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice

from condbench.design.columns import length
from condbench.design.errors import InputError
from condbench.design.settings import General, plainly
from condbench.design.table import Source, Table
from condbench.engine import progress
from condbench.engine.lattice import Lattice, lattice_of
from condbench.engine.traces import Traces, traces_by_group
from condbench.formats.checks import lacking
from condbench.machines import MACHINES, machine_of
from condbench.machines.machine import Machine
from condbench.results.claims import Verdict, verdicts, with_context
from condbench.scenes import plots
from condbench.scenes.plots import Names, Plot, Series, series_of
from condbench.scenes.scene import Card, Scene, Selection
from condbench.scenes.view import Capacity, Page, View, window

_PEERS = 8  # groups that share their axes, or are drawn over one another
_KEPT_PLOTS = 128


class SceneBuilder:
    def __init__(self, table: Table) -> None:
        self.table, own = table, machine_of(table)
        self.machines: Mapping[str, type[Machine]] = MACHINES | {own.name: own}
        self.lengths = {name: length(table, group) for name, group in table.groups.items()}
        self._histories, self._verdicts = cache(self._all_groups), cache(self._judged)
        self.history, self._remarks = cache(self._sound), cache(self._remarks_on)
        self._first_unit = cache(self._usual_unit)
        self._subjects = lru_cache(_KEPT_PLOTS)(plots.subjects)
        self._plot = lru_cache(_KEPT_PLOTS)(plots.plot_of)
        self._in_a_trial = lru_cache(_KEPT_PLOTS)(plots.in_a_trial)
        self._shared = lru_cache(_KEPT_PLOTS)(self._with_peers)
        self._overlay = lru_cache(_KEPT_PLOTS)(self._credit_by_group)

    def subject(self, view: View, error: InputError | None = None) -> Selection:
        """Takes no simulation."""
        group = (
            view.group if view.group and view.group in self.lengths else self.table.group_names[0]
        )
        machine = self.machines.get(view.machine or "", machine_of(self.table))
        last = (
            max(self.lengths.values())
            if view.page in (Page.GROUPS, Page.MACHINES)
            else self.lengths[group]
        )
        return Selection(self.table, view, group, machine, last, self._remarks(machine.name), error)

    def scene(self, view: View, room: Capacity, error: InputError | None = None) -> Selection:
        """A scene, unless the run is refused. `error` is that of a later save of the file."""
        subject = self.subject(view, error)
        history = self.history(subject.group, subject.machine.name)
        if isinstance(history, InputError):
            return replace(subject, error=error or history)
        try:
            return self._scene(subject, history, room)
        except InputError as failure:  # in the user's own rule
            return replace(subject, error=error or failure)

    def _scene(self, subject: Selection, history: Traces, room: Capacity) -> Scene:
        view = subject.view
        history.prepare_frames()
        unit, listed = self.selection(subject, room)
        frame = history.frame(min(view.column, len(history.columns)))
        scene = Scene(
            **vars(subject),
            lattice=history.lattice,
            frame=frame,
            unit=unit,
            listed=listed,
            labels=self._labels(history),
            note=self._note(history, frame.column),
            verdicts=self._verdicts(subject.machine.name),
            plots=self._plots(history, view, unit, room.plots if view.page == Page.PLOTS else 0),
        )
        if view.page == Page.GROUPS:
            return self._groups_compared(scene, room.cards)
        return self._machines_compared(scene, room.cards) if view.page == Page.MACHINES else scene

    def selection(self, subject: Selection, room: Capacity) -> tuple[int, list[int]]:
        """The selected unit, and those that the selection moves through."""
        lattice, wanted = lattice_of(self.table, subject.group), subject.view.unit
        channels = lattice.columns.channels
        unit = channels.set_of(wanted) if set(wanted) <= set(channels.own) else 0
        unit = unit if unit in lattice else self._first_unit(lattice)
        is_short = subject.view.every_unit or len(lattice.units) <= room.units
        return unit, lattice.listed if is_short else lattice.holding_context(unit)

    def _all_groups(self, machine: str) -> dict[str, Traces | InputError]:
        try:
            return dict(traces_by_group(self.table, self.machines[machine]))
        except InputError as error:
            return dict.fromkeys(self.table.groups, error)

    def _sound(self, group: str, machine: str) -> Traces | InputError:
        """A run that can be shown, or why there is none."""
        history = self._histories(machine)[group]
        try:
            if isinstance(history, Traces):
                history.refuse_divergence()
        except InputError as error:
            return error
        return history

    def _judged(self, machine: str) -> Sequence[Verdict]:
        try:
            found = self._histories(machine)
            return verdicts(self.table, {g: h for g, h in found.items() if isinstance(h, Traces)})
        except (InputError, KeyError):
            return ()

    def _usual_unit(self, lattice: Lattice) -> int:
        """That of the first claim or, failing that, the first that is weighed against a context."""
        for claim in self.table.claims[:1]:
            if (unit := with_context(lattice.columns, claim.readings[0].channels)) in lattice:
                return unit
        return next(filter(lattice.columns.base, lattice.listed), next(iter(lattice.listed), 0))

    def _remarks_on(self, machine: str) -> list[str]:
        given = (
            e
            for e in self.table.entries
            if e.source > Source.FILE and e.name != General.machine.name
        )
        changed = {self.table.key_of(entry): _briefly(entry.value) for entry in given}
        remarks = [f"{head} = {value}" for head, value in changed.items()]
        return remarks + [
            f"{machine} has no {e.name}" for e in lacking(self.table, self.machines[machine])
        ]

    def _labels(self, history: Traces) -> dict[str, str]:
        settings = history.settings
        return {str(name): settings.value(General.label, name) for name in settings.scopes("label")}

    def _note(self, history: Traces, column: int) -> str:
        """A note is true only of the machine and the settings that its file gives."""
        table, machine = self.table, history.machine
        stage = history.columns.stage(max(column, 1))
        notes = [note.text for note in table.notes if stage in note.stages.get(history.name, ())]
        for entry in table.entries if notes else ():
            if (
                entry.source == Source.FILE
                and entry.name == "machine"
                and entry.value != machine.name
            ):
                return f"The notes are about {entry.value}. Here {machine.name}: {machine.about}."
            if entry.source > Source.FILE and entry.name in machine.settings:
                return "The notes are about the file's own settings, and are on the about page."
        more = ["The about page has remarks on it."] if table.warnings else []
        return " ".join(notes or [*table.description[:1], *more])

    def _peers(self, group: str, machine: str) -> list[Traces]:
        """The page of groups that holds one, as far as they can be shown."""
        names = self.table.group_names
        page = window(len(names), _PEERS, names.index(group))
        found = (self.history(names[at], machine) for at in progress.track(page))
        return [each for each in found if isinstance(each, Traces)]

    def _plots(self, history: Traces, view: View, unit: int, count: int) -> list[Plot]:
        names = plots.shown(history.machine, history.columns, view.plot, count)
        return [
            self._in_a_trial(history, name, history.columns.trial(view.column))
            if name in plots.IN_A_TRIAL
            else self._shared(history, name, self._subjects(history, name, unit))
            for name in progress.track(names)
        ]

    def _with_peers(self, history: Traces, name: str, wanted: tuple[Names, ...]) -> Plot:
        peers = self._peers(history.name, history.machine.name)
        others = [self._plot(each, name, wanted) for each in progress.track(peers)]
        return plots.on_shared_axes(self._plot(history, name, wanted), others)

    def _credit_by_group(self, group: str, machine: str, unit: Names) -> Plot:
        """One unit's credit in each group. Only the line of the given group has its colour."""
        peers, series = self._peers(group, machine), list[Series]()
        for each in progress.track(peers):
            trace = each.trace("credit", each.columns.channels.set_of(unit))
            is_faint = each.name != group and sum(not other.unit for other in series) % 2 == 1
            own_unit = unit if each.name == group else ()
            series.append(series_of(each.name, trace, unit=own_unit, is_faint=is_faint))
        own = next(each for each in peers if each.name == group)
        title = f"credit of ◊[{own.columns.channels.name(own.columns.channels.set_of(unit))}]"
        plot = plots.with_threshold(plots.framed(own, "credit", title, series, 0), own)
        return replace(plot, length=max(len(each.columns) for each in peers))

    def _groups_compared(self, scene: Scene, room: int) -> Scene:
        names, cards = self.table.group_names, []
        for at in window(len(names), room, names.index(scene.group)):
            card = Card(names[at], at, names[at] == scene.group)
            history = self.history(names[at], scene.machine.name)
            if isinstance(history, InputError):
                cards.append(replace(card, refusal=history))
                continue
            frame = history.frame(min(scene.column, len(history.columns)))
            (unit,) = frame.units_of([history.columns.channels.set_of(scene.unit_names)])
            cards.append(
                replace(
                    card, plot=self._shared(history, "v", ()), columns=history.columns, unit=unit
                )
            )
        overlay = self._overlay(scene.group, scene.machine.name, scene.unit_names)
        return replace(scene, cards=cards, card_count=len(names), plots=[overlay])

    def _machines_compared(self, scene: Scene, room: int) -> Scene:
        page = window(len(self.machines), room, [*self.machines].index(scene.machine.name))
        cards = []
        for at, machine in progress.track(
            [*islice(enumerate(self.machines), page.start, page.stop)]
        ):
            card = Card(machine, at, machine == scene.machine.name)
            history = self.history(scene.group, machine)
            if isinstance(history, InputError):
                cards.append(replace(card, refusal=history))
            else:
                plot = self._overlay(scene.group, machine, scene.unit_names)
                cards.append(replace(card, plot=plot, verdicts=self._verdicts(machine)))
        return replace(scene, cards=cards, card_count=len(self.machines))


def _briefly(value: object) -> str:
    return plainly(float(f"{value:.4g}") if isinstance(value, float) else value)
