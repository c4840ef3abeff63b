"""What each figure on the screen means, in a sentence."""

from condbench.design.columns import Amounts
from condbench.design.text import listed
from condbench.panels.boxes import Box
from condbench.panels.notation import unit_name
from condbench.panels.terminal import DIM, TITLE
from condbench.panels.text import Line, line, wrap
from condbench.scenes.moves import figures_of
from condbench.scenes.scene import Scene

# By figure: its title and its sentence. {unit} is the selected one, and {f} the reinforcer.
_MEANINGS = {
    "machine": (
        "the machine",
        "A machine is a learning rule that plays the animal. This is {machine}: {about}.",
    ),
    "claims": (
        "the claims",
        "A claim is something that animals do in this experiment. "
        "The top line counts those that this machine does too, and tab shows them.",
    ),
    "table": (
        "the table",
        "The experiment, from left to right. A column is one moment, and ▲ is now. "
        "In each row 1 means present, · absent and ? a test.{amounts}",
    ),
    "lattice": ("the lattice", "The same units, each drawn over the smaller ones within it."),
    "unit": (
        "a unit",
        "◊ marks a unit, which stands for things that come together: {unit} is {parts}. "
        "It is lit ■ when all are present.",
    ),
    "count": (
        "count",
        "How many columns have lit the unit so far. "
        "One that was never lit may still expect {f}, through its parts.",
    ),
    "rarity": (
        "rarity",
        "How seldom the unit is lit: ln(all counted columns ÷ its count). "
        "It is 0 for a unit that is always lit, and ∞ for one that never was.",
    ),
    "p": (
        "p({F}/·)",
        "The share of the unit's columns in which {f} came. "
        "It is plain counting, and the same under every machine.",
    ),
    "w": (
        "w, strength",
        "The strength that the machine stores for this unit alone, which learning changes. "
        "It is blank where the machine stores none.",
    ),
    "p_hat": (
        "p̂, expectation",
        "How far the machine would expect {f} if it met just this unit's channels: {scale}.",
    ),
    "credit": (
        "credit",
        "How far the unit's cues are learned as a sign of {f}: its p̂, {weighed}. "
        "The claims compare credits.",
    ),
    "lamp": (
        "the lamp",
        "It is on ● when the unit's credit is at least {threshold:g}. "
        "The machine then infers {f} whenever the unit is lit.",
    ),
    "v": (
        "v, expectation",
        "How far the machine expected {f} before a column. Each kind of trial has its own line, "
        "and the marks on the axis show when {f} came.",
    ),
    "delta": (
        "δ, surprise",
        "What came less what was expected. It is above 0 when there is more {f} than expected, "
        "and below 0 when there is less.",
    ),
    "attention": (
        "α, attention",
        "How readily a cue learns. It changes with what the cue has been through, "
        "and a cue with little of it is slow to be learned.",
    ),
    "sigma": ("σ, attention to surprise", "It rises while a cue's outcomes are surprising."),
    "variance": ("variance", "How unsure the machine is of a cue's w. An unsure cue learns fast."),
    "w_fast": ("the fast store", "The part of w that learns, and unlearns, in a few trials."),
    "w_slow": ("the slow store", "The part of w that changes slowly. After a rest it decides w."),
    "stores": (
        "the stores",
        "What each store would predict alone. e is the trust in the fast store: "
        "it grows with each trial and fades in rest.",
    ),
}
_AMOUNTS = " ◆ is more than 1, ◇ is less, and ▼ is below 0."
_SURE, _SIZED = "0 is not at all, and 1 is surely", "its mean size, at a level of 1"


def meaning_panel(scene: Scene, figure: str, box: Box) -> list[Line]:
    """The sentence on one figure. A trace that only a user's rule has gets a general one."""
    columns, reinforcer = scene.columns, scene.reinforcer
    general = "{label}", "A figure that {machine} keeps besides w."
    parts = [scene.label(name) for name in scene.unit_names]
    is_weighed = columns.context and "{base}" in scene.machine.credit_working
    title, sentence = (
        text.format(
            unit=unit_name(columns.channels, scene.unit),
            parts=listed(parts) + (" together" if parts[1:] else " itself"),
            scale=_SIZED if columns.amounts & (Amounts.SIZES | Amounts.NEGATIVE_SIZES) else _SURE,
            amounts=_AMOUNTS if columns.amounts else "",
            F=reinforcer,
            f=scene.label(reinforcer),
            weighed="weighed against that of the context alone" if is_weighed else "in effect",
            threshold=float(scene.frame.machine.threshold),
            label=scene.machine.traces.get(figure, figure),
            machine=scene.machine.name,
            about=scene.machine.about,
        )
        for text in _MEANINGS.get(figure.removesuffix("-trial"), general)
    )
    width, height = box.inside
    keys = line(("i: next   Esc: close", DIM))
    body = wrap(sentence, width)
    body += [[], keys] if len(body) + 2 <= height else [keys]
    figures = figures_of(scene.machine)
    place = f"{figures.index(figure) + 1} of {len(figures)}" if figure in figures else ""
    return box.around(line(("what it means: ", DIM), (title, TITLE)), body, (place, DIM))
