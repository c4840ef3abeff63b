"""Each file goes to one reader, and gets that reader's errors."""

import pytest

from condbench.formats.opening import Format, format_of
from condbench.formats.options import Options

FORMATS = {
    Format.TABLE: [
        "",
        "Blocking | 10A+ | 10AB+",
        "cue, outcome\nA 1111\nF 1111",
        "cue,a,b,c,d,e,f\nA,1,1,1,1,1,1\nF,1,0,1,0,1,0",
        "channel,one,two\nA,1,l\nF,1,O",
        "First, a tone, then food.\nNext, a light, then food.\nreinforcer: US\nA 11\nUS 11",
        "Rats,CS,US\nExp,5A+,5AB+\nControl,5C+,5AB+",
        "Rats,One,Two\n1,A+,rest\n2,—,A+",
        "cue,t1,t2\rA,1,1\rF,1,0\r",
        "Group;Phase 1;Phase 2\nBlocking;16N→shock;8LN→shock\nControl;;8LN→shock",
        "Blocking\t16 x N→shock\t8 x LN→shock\nControl\t\t8 x LN→shock",
        "Group,P1\nG,10A+(2)",
        "Group,P1\nG,20A+80%",
        "amounts: food\ncue,one,two\nA,1,1\nfood,2,3",
        "Exp,5A+,5AB+\nControl,5C+,5AB+",
        "Rats,Training,Result\nExp,5A+,weak CR\nControl,5C+,strong CR",
        "Group,Phase 1,Phase 2\nExp,16 x N→shock,8 x NL→shock\nControl,rest,8 x NL→shock",
    ],
    Format.LOG: [
        "id,shock\n1,1\n1,0",
        "participant,cue,shock",
        "trial,us\n1,1\n2,0",
        "participant,cue,shock\nF,CS+,1\nM,CS-,0",
        "subject,cue,outcome,comment\n1,A,1,a | b\n1,A,0,",
        "who,what,got\nann,CS+,1\nann,CS-,0",
        "group,phase,got\na,1,1\na,1,0",
    ],
    Format.CALMR: ["Group,P1,P2\nExp,10A(US),10AB(US)\nControl,10C(US),10AB(US)"],
    Format.PALMS: ["@model=Rescorla Wagner\nG|10A+"],
}


@pytest.mark.parametrize(
    ("text", "expected"), [(text, name) for name, texts in FORMATS.items() for text in texts]
)
def test_a_files_first_lines_decide_its_format(text, expected):
    assert format_of(text, "file.txt", Options()) is expected


def test_naming_a_column_makes_any_file_a_log():
    assert format_of("A 11\nF 11", "file.txt", Options(log={"outcome": "F"})) is Format.LOG
