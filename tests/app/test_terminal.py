"""The real program in a real pseudo-terminal."""

import os
import re
import signal
import sys
from pathlib import Path
from statistics import median

import pytest

pytest.importorskip("termios")

import condbench
from tests.terminal import CONDBENCH, Terminal


def opened(*arguments, size=(80, 24), **env):
    terminal = Terminal([*CONDBENCH, *arguments], size, **env)
    terminal.wait_for("? help")
    terminal.wait_for("column")
    return terminal


def shows(terminal, table="kamin", size=(80, 24), **view):
    """What has been sent must add up to just what the panels drew."""
    wanted = condbench.render(table, size=size, **view)
    terminal.wait_until(lambda: terminal.text.startswith(wanted))


@pytest.fixture(scope="module")
def shared_terminal():
    with opened() as terminal:
        yield terminal


@pytest.fixture
def terminal(shared_terminal):
    """Kamin's table, freshly opened in a bench that is already running."""
    shared_terminal.send("\x05\x15\x7fopavlov\r")  # first leave any prompt
    shows(shared_terminal, "pavlov")
    shared_terminal.send("okamin\r")
    shows(shared_terminal)
    return shared_terminal


def test_steps_are_small_and_idling_is_silent_even_under_a_moving_mouse():
    with opened(size=(120, 40)) as terminal:
        sizes, kamin = [], condbench.load("kamin")
        for key, column in zip(
            "l" * 15 + "h" * 5, [*range(2, 17), *range(15, 10, -1)], strict=True
        ):
            before = len(terminal.output)
            terminal.send(key)
            shows(terminal, kamin, (120, 40), column=column)
            sizes.append(len(terminal.output) - before)
        assert median(sizes) <= 3_000
        terminal.drain()
        terminal.send("".join(f"\x1b[<35;{3 * y};{y}M" for y in range(1, 41)))
        assert terminal.drain(0.5) == b""


def test_a_burst_of_keys_loses_none_and_keeps_their_order(write):
    table = write("漢字 and p̂ | 300X(漢)+ | 300XA-")
    with opened(table) as terminal:
        terminal.send("l" * 200 + "j:9\r:400\r" + "h" * 7 + "sfast=0.3\r\x1b")
        shows(terminal, table, column=393, unit="XA", fast=0.3)


def test_an_alt_sequence_never_fires_a_plain_keys_command(terminal):
    alt_keys = [f"\x1b{key}" for key in ("q", "q", "b", "f", "]", "?", "G", " ", "\r", "[")]
    alt_keys += ["\x1b\x1b[C", "\x1b\x1b[6~", "\x1b[1;3C", "\x1b[1;9C", "\x1b[113;3u"]
    terminal.send("".join(alt_keys) + "l")
    shows(terminal, column=2)
    terminal.drain(0.05)
    terminal.send("\x1b[")  # alone, it could be the start of a sequence
    assert terminal.drain(0.3) == b""


def test_esc_alone_is_still_esc(terminal):
    terminal.send("c")
    terminal.wait_for("c machines")
    terminal.send("\x1b")
    terminal.wait_for("c compare")
    terminal.send("]")
    shows(terminal, column=8)


def test_option_with_an_arrow_moves_by_word_in_a_prompt(terminal):
    sent_by_terminals = [
        ("\x1bb", "\x1bf"),
        ("\x1b\x1b[D", "\x1b\x1b[C"),
        ("\x1b[1;3D", "\x1b[1;3C"),
        ("\x1b[1;9D", "\x1b[1;9C"),
        ("\x1b[98;3u", "\x1b[102;3u"),
    ]
    terminal.send(":")
    for number, (left, right) in enumerate(sent_by_terminals):
        terminal.send(f"\x05\x15one two {number}{left}{left}{left}{right}X")
        terminal.wait_for(f"one Xtwo {number}")
    for number, delete_word in enumerate(("\x1b\x7f", "\x1b[127;3u")):
        terminal.send(f"\x05\x15keep this{delete_word}{number}")
        terminal.wait_for(f"keep {number}")


def test_the_keypad_under_the_kitty_protocol(terminal):
    plus, minus, one, two, point, enter = (
        f"\x1b[{code}u" for code in ("57413;129;43", 57412, 57400, "57401;129;50", 57409, 57414)
    )
    terminal.send("-" * 9 + plus * 3)
    terminal.wait_for("at 8 a second")
    terminal.send(minus * 2)
    terminal.wait_for("at 2 a second")
    terminal.send(f"srate={point}{one}{two}{enter}")
    terminal.wait_for("rate = 0.12")


def test_a_click(terminal):
    terminal.send("\x1b[<0;18;3M\x1b[<0;18;3m")
    terminal.wait_for("column 9 of 16")


def test_play(terminal):
    terminal.send("++++++ ")
    terminal.wait_for("column 16 of 16")


def test_resizing_down_and_back(terminal):
    for size in ((20, 5), (120, 40), (80, 24)):
        terminal.resize(*size)
        shows(terminal, size=size)


def test_stray_bytes_do_no_harm(terminal):
    terminal.send(b"\xe9l\xff\xfel\x80l")
    terminal.wait_for("column 4 of 16")


def assert_ends_cleanly(terminal, ending, status):
    """Each way to end is tried by some test, since a bench is slow to start."""
    (terminal.send if isinstance(ending, str) else terminal.process.send_signal)(ending)
    assert terminal.wait_for_exit() == status
    assert terminal.is_restored


def test_a_lost_terminal_leaves_no_process():
    with opened() as terminal:
        terminal.hang_up()
        assert terminal.process.wait(20) != 0


def test_ctrl_z_and_back():
    with Terminal(["bash", "--norc", "-i"], HISTFILE="") as terminal:
        terminal.send(" ".join(CONDBENCH) + "\n")
        terminal.wait_for("? help")
        terminal.send("\x1a")
        terminal.wait_until(lambda: b"Stopped" in terminal.output)
        terminal.screen.reset()
        terminal.send("fg\n")
        shows(terminal)
        terminal.send("l")
        terminal.wait_for("column 2 of 16")


@pytest.mark.parametrize(
    ("env", "ending", "status"),
    [({"LC_ALL": "C"}, signal.SIGTERM, 143), ({"TERM": "linux"}, signal.SIGHUP, 129)],
)
def test_ascii_is_chosen_where_it_must_be_and_a_signal_restores_the_terminal(env, ending, status):
    with opened(**env) as terminal:
        terminal.wait_for("<>[XB]")
        assert terminal.output.isascii()
        assert_ends_cleanly(terminal, ending, status)


def test_ascii_writes_no_byte_above_127_on_any_screen():
    with opened("--ascii") as terminal:
        for keys, words in {
            "]l": "<>[XB]",
            "c": "each group",
            "?ll": "A ten-minute",
            "?b": "held, of",
            "b\x10kam": "find a command",
            "\x15\x7fs": "nudge",
        }.items():
            terminal.send(keys)
            terminal.wait_for(words)
        assert terminal.output.isascii()
        assert_ends_cleanly(terminal, signal.SIGINT, 130)


def colour_codes(output):
    codes = {
        int(c or 0) for sgr in re.findall(rb"\x1b\[([\d;]*)m", output) for c in sgr.split(b";")
    }
    return {code for code in codes if code >= 30} - {39, 49}


def assert_colours_read_on_light_and_dark(terminal):
    screens = {"]l": "column 9 of", "s": "type to", "ra": "duration", "\x15\x7f?": "New here"}
    for keys, words in (screens | {"?": "column 9 of"}).items():
        terminal.send(keys)
        terminal.wait_for(words)
    assert colour_codes(terminal.output) == {31, 32, 34, 35, 36}


def test_only_colours_that_read_on_light_and_dark(terminal):
    assert_colours_read_on_light_and_dark(terminal)


def test_no_color_and_ctrl_c():
    with opened(NO_COLOR="1") as terminal:
        terminal.send("]l")
        terminal.wait_for("column 9 of 16")
        assert not colour_codes(terminal.output)
        assert_ends_cleanly(terminal, "\x03", 0)


LONG = "machine: kalman\nG | 1000000ABCDEGHI+\ndrift: 0"


def test_long_work_shows_progress_and_heeds_the_keys(write):
    with Terminal([*CONDBENCH, write(LONG)]) as terminal:
        terminal.wait_for("working")
        terminal.send("oacquisition\r")  # the q in it must not quit
        terminal.wait_for("Paired 1/2")
        terminal.send("o./table.txt\rllmM")
        terminal.wait_until(lambda: re.search(r"working \d+%  [^←]+\? help", terminal.text))
        assert_ends_cleanly(terminal, "q", 0)
        assert b"of 1,000,000" not in terminal.output


def test_a_long_command_shows_progress_and_stops_on_ctrl_c(write):
    with Terminal([*CONDBENCH, "run", write(LONG)]) as terminal:
        terminal.wait_for("%")
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 130
        assert b"Traceback" not in terminal.output


def test_the_editor_gets_its_arguments_and_the_name_as_it_is(write):
    table = write("Old | 9A+", "$(touch oops) -x.txt")
    script = write("import sys; open(sys.argv[2], 'w').write(sys.argv[1] + ' | 9A+')", "editor.py")
    with opened(table, VISUAL=f"{sys.executable} {script} 'Two words'") as terminal:
        terminal.send("lle")
        terminal.wait_for("Two words")
        assert "column 3 of 9" in terminal.text
    assert not Path("oops").exists()


def test_a_missing_editor_is_reported_and_a_save_from_elsewhere_shows(write):
    with opened(write("G | A+"), EDITOR="no-such-editor") as terminal:
        terminal.send("e")
        terminal.wait_for("Cannot start no-such-editor")
        terminal.send("h")
        terminal.wait_for("column 0 of")
        Path(write("New | 4A+", "swap")).replace("table.txt")
        terminal.wait_for("New")


def test_ctrl_c_in_the_editor_spares_the_bench(write, tmp_path):
    write('trap : INT QUIT; echo editing; read a; read b; echo "Edited | A+" > "$1"', "ed.sh")
    with opened(write("Old | A+"), VISUAL="sh ~/ed.sh", HOME=str(tmp_path)) as terminal:
        terminal.send("e")
        terminal.wait_until(lambda: b"editing" in terminal.output)
        terminal.send("\x03")
        terminal.drain()
        terminal.send("\x1c")
        terminal.drain()
        terminal.send("\n\n")
        terminal.wait_for("Edited")


def test_q_is_obeyed_in_a_long_export_and_no_half_file_is_left(write):
    with opened(write("G | 100000XABC+")) as terminal:
        terminal.send("xcsv\r\r")
        terminal.wait_until(lambda: any(Path().glob("*.part")))
        terminal.send("lq")
        assert terminal.wait_for_exit() == 0
    assert os.listdir() == ["table.txt"]  # noqa: PTH208


def test_a_crash_of_the_input_thread_is_a_failure():
    script = "from textual.drivers.linux_driver import LinuxDriver as D; D.process_message = None\n"
    with Terminal([sys.executable, "-c", script + "import condbench.__main__"]) as terminal:
        terminal.wait_for("? help")
        terminal.send("l")
        assert terminal.wait_for_exit() == 1


def test_a_poorer_term_an_empty_no_color_a_stale_size_and_errors_in_a_log_change_nothing():
    command = ["sh", "-c", '"$@" 2>log', "sh", *CONDBENCH]
    with Terminal(command, TERM="screen", NO_COLOR="", COLUMNS="50", LINES="10") as terminal:
        shows(terminal)
        assert_colours_read_on_light_and_dark(terminal)
