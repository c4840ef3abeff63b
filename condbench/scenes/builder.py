"""A table with all that has been worked out from it. Only this starts simulations for a screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache, cached_property, lru_cache, partial

from condbench.design.channels import Names
from condbench.design.columns import length
from condbench.design.errors import InputError
from condbench.design.settings import General, plainly
from condbench.design.table import Note, ResolvedSetting, Source, Table
from condbench.engine import progress
from condbench.engine.lattice import Lattice
from condbench.engine.traces import Traces, traces_by_group
from condbench.formats.checks import lacking
from condbench.machines import MACHINES, machine_of
from condbench.machines.machine import Machine
from condbench.results.claims import Verdict, verdicts, with_context
from condbench.results.observed import Agreement, agreement
from condbench.results.probes import Probe, probes
from condbench.results.steps import steps
from condbench.scenes import plots
from condbench.scenes.labels import trial_in_words
from condbench.scenes.scene import Card, Plot, ProbeResult, Scene, Selection, on_shared_axes
from condbench.scenes.view import COMPARISONS, TABS, Capacity, Page, View, page_holding

PEERS = 8  # groups that share their axes, or are drawn over one another
_LEARNERS_IN_VIEW = 3  # on the smallest screen
_MOST_TESTED = 24  # groups whose probes are listed together
_KEPT_PLOTS = 128


class SceneBuilder:
    def __init__(self, table: Table) -> None:
        self.table, own = table, machine_of(table)
        self.machines: Mapping[str, type[Machine]] = MACHINES | {own.name: own}
        self.lengths = {name: length(table, group) for name, group in table.groups.items()}
        self._runs, self._verdicts = cache(self._run_groups), cache(self._judge_claims)
        self._traces, self._warnings = cache(self._usable_traces), cache(self._warnings_on)
        self._first_unit, self._listed = cache(self._usual_unit), cache(self._learners_first)
        self._cautions = cache(lambda name: self.machines[name].warnings(table))
        self._notes = cache(self._notes_under)
        self._followed = lru_cache(_KEPT_PLOTS)(plots.followed_units)
        self._plot = lru_cache(_KEPT_PLOTS)(self.plot)
        self._agreement = cache(self._agreement_of)
        self._in_a_trial = lru_cache(_KEPT_PLOTS)(plots.in_a_trial)
        self._shared = lru_cache(_KEPT_PLOTS)(self._with_peers)
        self._steps = lru_cache(4)(lambda traces, page: [*steps(traces, page.start, page.stop - 1)])
        self.tests = lru_cache(_KEPT_PLOTS)(self._probe_results)
        self._overlay = lru_cache(_KEPT_PLOTS)(self._credit_by_group)

    def select(self, view: View, error: InputError | None = None) -> Selection:
        """The group, machine and length that a view means in this table. It simulates nothing."""
        group = (
            view.group if view.group and view.group in self.lengths else self.table.group_names[0]
        )
        machine = self.machines.get(view.machine or "", machine_of(self.table))
        last = max(self.lengths.values()) if view.page in COMPARISONS else self.lengths[group]
        return Selection(
            self.table,
            view,
            group,
            machine,
            last,
            self._warnings(machine.name),
            self._cautions(machine.name),
            self._tabs,
            error,
        )

    def scene(self, view: View, capacity: Capacity, error: InputError | None = None) -> Selection:
        """A scene or, if the run is refused, a selection that holds the refusal.

        `error` is that of a later save of the file.
        """
        selection = self.select(view, error)
        try:
            return self.build(selection, capacity)
        except InputError as refusal:
            return replace(selection, error=error or refusal)

    def build(self, selection: Selection, capacity: Capacity) -> Scene:
        """The scene of a selection. Raises InputError if the run is refused."""
        view, traces = selection.view, self.run(selection.group, selection.machine.name)
        traces.prepare_frames()
        unit, listed = self.selectable_units(selection, capacity)
        frame = traces.frame(min(view.column, len(traces.columns)))
        scene = Scene(
            **{each.name: getattr(selection, each.name) for each in fields(Selection)},
            frame=frame,
            unit=unit,
            listed=listed,
            note=self._note(traces, frame.column),
            notes=self._notes(selection.machine.name),
            verdicts=self._verdicts(selection.machine.name),
            agreement=self._agreement(selection.machine.name),
            plots=self._plots(traces, view, unit, capacity.plots if view.page == Page.PLOTS else 0),
        )
        match view.page:
            case Page.STEPS:
                return replace(
                    scene, steps=self._steps(traces, _around(frame.column, capacity.steps))
                )
            case Page.TESTS:
                groups = tuple(page_holding(self._tested_groups, scene.group, _MOST_TESTED))
                return replace(scene, tests=self.tests(groups, selection.machine.name))
            case Page.GROUPS:
                return self._groups_compared(scene, capacity.cards)
            case Page.MACHINES:
                return self._machines_compared(scene, capacity.cards)
        return scene

    def run(self, group: str, machine: str) -> Traces:
        """A group's run under a machine. Raises InputError if it is refused."""
        if isinstance(traces := self._traces(group, machine), InputError):
            raise traces.with_traceback(None)
        return traces

    def plot(self, run: Traces, name: str, units: tuple[Names, ...], spread: bool = False) -> Plot:
        """A run's plot of that name. That of v has any observed figures over it."""
        plot = plots.plot_of(run, name, units, spread)
        return plots.with_observed(plot, run, self._agreement(run.machine.name))

    def selectable_units(self, selection: Selection, capacity: Capacity) -> tuple[int, list[int]]:
        """The selected unit, and those that the selection moves through."""
        lattice, wanted = selection.lattice, selection.view.unit
        channels = lattice.columns.channels
        unit = channels.set_of(wanted) if set(wanted) <= set(channels.own) else 0
        unit = unit if unit in lattice else self._first_unit(lattice)
        if selection.view.every_unit or len(lattice.units) <= capacity.units:
            return unit, lattice.listed
        return unit, self._listed(lattice, selection.machine.name)

    def _run_groups(self, machine: str) -> dict[str, Traces | InputError]:
        try:
            return dict(traces_by_group(self.table, self.machines[machine]))
        except InputError as error:
            return dict.fromkeys(self.table.groups, error)

    def _usable_traces(self, group: str, machine: str) -> Traces | InputError:
        """A run that can be shown, or why there is none."""
        traces = self._runs(machine)[group]
        try:
            if isinstance(traces, Traces):
                if self.table.observed:  # v is then always read, and its pass serves this check too
                    traces.trace("v")
                traces.refuse_divergence()
        except InputError as error:
            return error
        return traces

    def _judge_claims(self, machine: str) -> Sequence[Verdict]:
        try:
            found = self._runs(machine)
            return verdicts(self.table, {g: h for g, h in found.items() if isinstance(h, Traces)})
        except (InputError, KeyError):
            return ()

    def _agreement_of(self, machine: str) -> Agreement | None:
        """None if the table has no observed figures, or if one of their runs is refused."""
        try:
            runs = {line.group: self.run(line.group, machine) for line in self.table.observed}
            return agreement(self.table, runs)
        except InputError:
            return None

    @cached_property
    def _tested_groups(self) -> list[str]:
        return [
            name
            for name, group in self.table.groups.items()
            if any(event.is_probe for event in group.events)
        ]

    @cached_property
    def _tabs(self) -> list[Page]:
        return [page for page in TABS if page != Page.TESTS or self._tested_groups]

    def _probe_results(self, groups: tuple[str, ...], machine: str) -> list[ProbeResult]:
        runs = (self.run(group, machine) for group in progress.track(groups))
        return [_probe_result(run, probe) for run in runs for probe in probes(run)]

    def _usual_unit(self, lattice: Lattice) -> int:
        """The unit of the first claim or else the first that is weighed against a context."""
        for claim in self.table.claims[:1]:
            if (unit := with_context(lattice.columns, claim.readings[0].channels)) in lattice:
                return unit
        return next(filter(lattice.columns.base, lattice.listed), next(iter(lattice.listed), 0))

    def _learners_first(self, lattice: Lattice, name: str) -> list[int]:
        """The units: those that hold a machine's strengths first, then those with the context."""
        machine = self.machines[name]
        learners = set(lattice.learners(machine))
        context = lattice.columns.context if machine.learners.is_by_unit else 0
        units = sorted(lattice.listed, key=lambda unit: (unit not in learners, not unit & context))
        if (usual := self._first_unit(lattice)) and usual not in learners:  # it opens on their page
            units.remove(usual)
            units.insert(min(len(learners), _LEARNERS_IN_VIEW), usual)
        return units

    def _warnings_on(self, machine: str) -> list[str]:
        changed = (f"{self.table.key_of(e)} = {_briefly(e.value)}" for e in self._changed_settings)
        unused = (
            f"{machine} has no {entry.name}"
            + ", which the table sets" * (entry.source <= Source.FILE)
            for entry in lacking(self.table, self.machines[machine])
        )
        return [*changed, *unused]

    @cached_property
    def _changed_settings(self) -> list[ResolvedSetting]:
        """Those laid over the file's, but for the machine and the running mean, which show."""
        shown = General.machine.name, General.running_mean.name
        latest = {self.table.key_of(e): e for e in self.table.entries if e.source > Source.FILE}
        return [entry for entry in latest.values() if entry.name not in shown]

    def _notes_under(self, machine: str) -> list[Note]:
        """Those that name this machine, then those that name none, if they were written for it."""
        written = (e for e in self.table.entries if e.source == Source.FILE and e.name == "machine")
        is_usual = next((entry.value for entry in written), machine) == machine
        own = [note for note in self.table.notes if note.machine == machine]
        return own + [note for note in self.table.notes if is_usual and note.machine is None]

    def _note(self, traces: Traces, column: int) -> str:
        """What the table says of a column's stage. A note holds only for its file's settings."""
        machine, stage = traces.machine, traces.columns.stage(max(column, 1))
        notes = [n for n in self._notes(machine.name) if stage in n.stages.get(traces.name, ())]
        if not notes:
            return "The about page has remarks on this file." if self.table.warnings else ""
        if any(entry.name in machine.settings for entry in self._changed_settings):
            return "The notes are about the file's own settings, and are on the about page."
        return " ".join(note.text for note in notes if note.machine == notes[0].machine)

    def _peers(self, group: str, machine: str) -> list[Traces]:
        """The usable runs of the page of groups that holds this one."""
        page = page_holding(self.table.group_names, group, PEERS)
        found = (self._traces(name, machine) for name in progress.track(page))
        return [each for each in found if isinstance(each, Traces)]

    def _plots(self, traces: Traces, view: View, unit: int, count: int) -> list[Plot]:
        names = plots.visible_names(traces.machine, traces.columns, view.plot, count)
        return [
            self._in_a_trial(traces, name, traces.columns.trial(view.column))
            if name in plots.IN_A_TRIAL
            else self._shared(traces, name, self._followed(traces, name, unit))
            for name in progress.track(names)
        ]

    def _with_peers(self, traces: Traces, name: str, wanted: tuple[Names, ...]) -> Plot:
        peers = self._peers(traces.name, traces.machine.name)
        others = [self._plot(each, name, wanted) for each in progress.track(peers)]
        return on_shared_axes(self._plot(traces, name, wanted), others)

    def _credit_by_group(self, group: str, machine: str, unit: Names) -> Plot:
        return plots.credit_by_group(self._peers(group, machine), unit, group)

    def _groups_compared(self, scene: Scene, capacity: int) -> Scene:
        names = self.table.group_names
        cards = _cards(names, scene.group, capacity, partial(self._group_card, scene))
        subject = scene.group, scene.machine.name, scene.unit_names
        below = [] if scene.agreement else [self._overlay(*subject)]
        return replace(scene, cards=cards, card_count=len(names), plots=below)

    def _group_card(self, scene: Scene, card: Card) -> Card:
        run = self.run(card.name, scene.machine.name)
        return replace(
            card,
            plot=self._shared(run, "v", ()),
            columns=run.columns,
            credit=_credit(run, scene.unit_names, min(scene.column, len(run.columns))),
            threshold=float(run.settings.value(run.machine.threshold)),
        )

    def _machines_compared(self, scene: Scene, capacity: int) -> Scene:
        names = [*self.machines]
        cards = _cards(names, scene.machine.name, capacity, partial(self._machine_card, scene))
        return replace(scene, cards=cards, card_count=len(names))

    def _machine_card(self, scene: Scene, card: Card) -> Card:
        run = self.run(scene.group, card.name)
        found = self._agreement(card.name)
        if self.table.observed:
            plot = self._plot(run, "v", ())
        else:
            plot = self._overlay(scene.group, card.name, scene.unit_names)
        return replace(card, plot=plot, verdicts=self._verdicts(card.name), agreement=found)


def _cards(
    names: Sequence[str], chosen: str, capacity: int, fill: Callable[[Card], Card]
) -> list[Card]:
    """The page of cards that holds the chosen one, each filled in or with its run's refusal."""
    cards = []
    for name in progress.track(page_holding(names, chosen, capacity)):
        card = Card(name, names.index(name), name == chosen)
        try:
            cards.append(fill(card))
        except InputError as refusal:
            cards.append(replace(card, refusal=refusal))
    return cards


def _around(column: int, reach: int) -> range:
    """Columns that go at least `reach` either side of one, and stay the same for as many steps."""
    block = column // max(reach, 1) * reach
    return range(block - reach, block + 2 * reach)


def _probe_result(run: Traces, probe: Probe) -> ProbeResult:
    columns = run.columns
    return ProbeResult(
        run.name,
        columns.stage_name(probe.stage),
        columns.event_name(probe.event),
        trial_in_words(run, probe.event),
        columns.channels.members(probe.cues),
        probe.count,
        float(probe.v),
        float(probe.spread),
    )


def _credit(traces: Traces, unit: Names, column: int) -> float:
    """A unit's credit after a column, as the plots have it: the mean of the orders."""
    members = traces.columns.channels.set_of(unit)
    if column and traces.columns.order_count > 1:
        return float(traces.trace("credit", members)[column - 1])
    return traces.frame(column).units_of([members])[0].credit


def _briefly(value: object) -> str:
    return plainly(float(f"{value:.4g}") if isinstance(value, float) else value)
