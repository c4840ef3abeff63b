"""Every mistake gets its place and its cause. Nothing is guessed, and nothing is dropped."""

import pytest

import condbench
from condbench import InputError

ROWS = "X 1111 1111\nA 1.1. 1.1.\nF 1.1. ....\n"


def refusal(text):
    with pytest.raises(InputError) as caught:
        condbench.run(condbench.parse(text.replace("{}", ROWS), "t.txt"))
    return caught.value


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", "1:1", "no table here"),
        ("{}B ... 1.1.", "4:5", "B is 1 mark short in stage 1"),
        ("{}B .... 1.1.11", "4:12", "B is 2 marks too long in stage 2"),
        ("{}B ..... 1.1", "4:7", "too long in stage 1"),
        ("{}tone .... ...", "4:13", "tone is 1 mark short in stage 2"),
        ("G\ntone 110\nlight 1010\nF 1010", "2:8", "tone is 1 mark short"),
        ("noise: 1010\nlight: 01011\nF: 01011", "1:11", "noise is 1 mark short"),
        ("noise 1.1.\nA 111111\nF 111111", "1:10", "noise is 2 marks short"),
        ("tone 1.1.\nA 111111\nF 111111", "1:9", "tone is 2 marks short"),
        ("A\t1\t1\t1\nF\t1\t0\t1\t0", "2:9", "F is 1 mark too long"),
        ("B 1I11 1111\n{}", "1:4", "the letter I is no mark"),
        ("B llll 1...\n{}", "1:3", "the letter l is no mark"),
        ("B x.x. xxxx\n{}", "1:3", "the letter x is no mark"),
        ("B l1l1 1111\n{}", "1:3", "the letter l is no mark"),
        ("B 1111 1111 (the light in the corner)\n{}", "1:13", "A remark after a row starts with #"),
        ("{}B 1111 1111 #light cue is on", "4:13", "with a space on each side"),
        ("{}B 1111 1111#on", "4:12", "with a space on each side"),
        ("B1111 1111\n{}", "1:10", "4 marks short"),
        ("B.... 1111\n{}", "1:2", "a space belongs"),
        ("loud tone 1111 1111\n{}", "1:6", "Write loud_tone"),
        ("{}1111 1111", "4:1", "needs a name"),
        ("{}B 1111 ?111", "4:8", "? belongs in the F row"),
        ("{}B …. 1.?.", "4:8", "? belongs in the F row"),
        ("X 1111\nUS 1.1.", "2:1", "has no F row"),
        ("A,1,1\nTwo,,\nB,1,1\nF,1,1", "1:1", "has no F row"),
        ("F 1.1.", "1:1", "only an F row"),
        ("A 1111\nA 1111\nF 1.1.", "2:1", "A is given twice"),
        ("Rat 101\nA 111\nF 1.1", "1:1", "could be a title or a row"),
        ("G\n{}g\n{}", "6:1", "also called"),
        ("Group 2\n{}{}", "5:1", "also called"),
        ("alhpa: 0.3\n{}", "1:1", "Did you mean alpha?"),
        ("alhpa = 0.3\n{}", "1:1", "Did you mean alpha?"),
        ("alhpa in Blocking group: 0.3\n{}", "1:1", "Did you mean alpha?"),
        ("one lamb: on\n{}", "1:1", "Did you mean one-lamp?"),
        ("Contxt: X\n{}", "1:1", "Did you mean context?"),
        ("mahcine: surprise\n{}", "1:1", "Did you mean machine?"),
        ("machine: suprise\n{}", "1:10", "Did you mean surprise?"),
        ("rate: 30\n{}", "1:7", "between 0 and 1"),
        ("rate: nan\n{}", "1:7", "is a number"),
        ("rate 0.3\n{}", "1:1", "Write rate: 0.3"),
        ("rate 0.1\n{}", "1:1", "Write rate: 0.1"),
        ("rate 0.5\nA 111\nF 111", "1:1", "Write rate: 0.5"),
        ("idle 1\n\nG\n{}", "1:1", "Write idle: 1"),
        ("Rate: very low\n{}", "1:7", "is a number"),
        ("alpha A:: 0.3\n{}", "1:9", "is a number"),
        ("idle,1,,,\nA,1,1,1,1\nF,1,,1,1", "1:1", "Write idle: 1"),
        ("lambda: 1,250\n{}", "1:9", "could be 1250 or 1.250"),
        ("idle: 1.5\n{}", "1:7", "whole number"),
        ("warm-up: maybe\n{}", "1:10", "on or off"),
        ("alpha A: 0.3 (salient)\n{}", "1:10", "is a number"),
        ("alpha A:\n{}", "1:1", "is a number"),
        ("alpha = 0.3, beta = 0.5\n{}", "1:9", "is a number"),
        ("alpha X, A: 0.3\n{}", "1:1", "cannot tell"),
        ("alpha(A): 0.3\n{}", "1:1", "cannot tell"),
        ("alpha Q: 0.3\n{}", "1:7", "no channel Q"),
        ("alpha XA: 0.3\n{}", "1:7", "a line each"),
        ("rate A: 0.3\n{}", "1:6", "cannot be set for one channel"),
        ("alpha during 1: 0.3\n{}", "1:14", "cannot be set for one stage"),
        ("lambda during 3: 2\n{}", "1:15", "no stage 3"),
        ("rate in Fast: 0.3\n{}", "1:9", "no group Fast"),
        ("context: Y\n{}", "1:10", "no channel Y"),
        ("stages: a, b, c\n{}note a: words", "1:9", "names 3 stages"),
        ("rate: 0.1\n{}rate: 0.2", "5:1", "line 1 has already set this to 0.1"),
        ("{}note test: words", "4:6", "no stage test"),
        ("{}expect: A in Control is on", "4:14", "no group Control"),
        ("One\n{}Two\n{}expect: A is on", "9:9", "say which group"),
        ("One\n{}Only\n{}expect: A in On is on", "9:14", "could be One or Only"),
        ("{}note 1 under contrst: words", "4:14", "Did you mean contrast?"),
        ("{}note 3 under contrast: words", "4:6", "no stage 3"),
        ("G | XA+ | XA?/XB?\nexpect: A? > 0", "2:9", "Its probes are XA? and XB?."),
        ("G | A+ | A?\nexpect: A? after 1 > 0", "2:9", "no probe A? in that stage"),
        ("G | A+ | A?\nexpect: A? is on", "2:10", "a probe has no lamp"),
        ("G | A+ | AB?\nexpect: AB? > BA?", "2:9", "both sides"),
        ("G | A+ | A?/B?\nPrediction: A? > B?", "2:1", "starts with expect:"),
        ("{}expect: A >= X", "4:11", "not >="),
        ("{}expect: A", "4:9", "a claim needs"),
        ("{}expect: AF is on", "4:9", "F is the reinforcer"),
        ("{}expect: " + "+".join(f"c{n}" for n in range(99)) + " on G is on", "4:9", "cannot read"),
        ("{}Expected: A is on", "4:1", "starts with expect:"),
        ("{}exepct A>X", "4:1", "starts with expect:"),
        ("G | 10A+ | 10AB", "1:16", ": a trial ends in +, - or ?"),
        ("Group 1 | 100A", "1:15", "a trial ends in +, - or ?"),
        ("G | 10AF+", "1:8", "F is the reinforcer"),
        ("G | 10AA+", "1:8", "A stands twice"),
        ("G | mix/10A+/10a-", "1:16", "A and a differ only in letter case"),
        ("G | 10Ab+ | 10aB-", "1:15", "A and a differ only in letter case"),
        ("pitch,1,2,3\nA,1,1,1\nF,1,0,1", "1:1", "add the line amounts: pitch"),
        ("A 111\nPitch 1 2 3\nF 1.1", "2:1", "could be a header or a row"),
        ("G | 10AB+/10Ca-", "1:14", "A and a differ only in letter case"),
        ("machine: rescorla-wagner\nβ- 0.1\n\nG | A+", "2:1", "needs a colon"),
        ("machine: rescorla-wagner\nBeta+,0.4\n\nG | A+", "2:1", "needs a colon"),
        ("A+ | B+ | C?", "1:1", "A+ could be a group's name or its first stage"),
        ("machine: rescorla-wagner\nbeta-: 0.1\n{}", "2:1", "Did you mean beta-off?"),
        ("machine: rescorla-wagner\nβ– = 0.1\n{}", "2:1", "Did you mean beta-off?"),
        ("machine: rescorla-wagner\nlambda-: 0\n{}", "2:1", "no such setting"),
        ("G | 10A+ 10B-", "1:10", "Split trials by /"),
        ("G | 10A+//B-", "1:10", "a trial is missing"),
        ("G | >A+", "1:5", "a period is missing"),
        ("G | A+>", "1:5", "a period is missing"),
        ("G | 5/A+", "1:6", "a trial ends in"),
        ("G | A!>B+", "1:6", '"!" is no cue'),
        ("G | 10tone+", "1:7", "Write (tone)"),
        ("G | 10Box+", "1:7", "Write (Box)"),
        ("G | 10horn+", "1:7", "Write (horn)"),
        ("G | 10tone+/10t-", "1:7", "Write (tone)"),
        ("G | 4Xtone+", "1:7", "Write X(tone)"),
        ("One | 4XCS+\nTwo\nCS 1.1.\nF 1.1.", "1:9", "Write X(CS) for one, or X C S"),
        ("train (3) test (5)\n{}", "1:1", "blocks are 4 and 4 wide"),
        ("G | 10(house light)+", "1:8", "one word"),
        ("G | mix A+/B-", "1:5", "with its slash"),
        ("G | A+ | 6 rest-", "1:12", "rest takes no sign"),
        ("G | 10 x A+", "1:8", "a count needs no x"),
        ("G | A²-", "1:6", "is no cue"),
        ("G | 4air+", "1:6", "Write (air) for one, or A I R"),
        ("G | 4Xair+ | 4X-", "1:7", "Write X(air)"),
        ("G | 4hum+\nH | 4UHM-", "1:6", "hum could be one cue or 3"),
        ("G | 10XTONE+ | T-", "1:8", "Write X(TONE)"),
        ("G | 10xAB+", "1:7", "a count needs no x"),
        ("G | 4A+ x10", "1:9", "count first"),
        ("G | 4(US)+\nreinforcer: US", "1:6", "US is the reinforcer"),
        ("reinforcer in G: US\nG | A+", "1:15", "for the whole table"),
        ("machine in G: depth\nG | A+", "1:12", "for the whole table"),
        ("Model: RW\n{}", "1:8", "Did you mean rescorla-wagner?"),
        ("Model: Kalmann\n{}", "1:8", "Did you mean kalman?"),
        ("Model: Pearce\n{}", "1:8", "Did you mean pearce-hall?"),
        ("modle: kalman\n{}", "1:1", "Did you mean machine?"),
        ("α = 0.5 or so\n{}", "1:5", "is a number"),
        ("alpha A: high\n{}", "1:10", "is a number"),
        ("Context in Lab: X A\n{}", "1:12", "no group Lab"),
        ("start Q: 1\n{}", "1:7", "no channel Q"),
        ("alpha: 0.5\n{}", "1:1", "Add a line such as machine: rescorla-wagner"),
        ("k = .4\nG | A+", "1:1", "no such setting"),
        ("Weight kg: 0.5\nG | A+", "1:1", "condbench list --settings names them all"),
        ("Lambda durng 1: 2", "1:1", "is for"),
        ("Dose: 0.5\n\n{}", "1:1", "no such setting"),
        ("learning rate: 4\n{}", "1:1", "no such setting"),
        ("Rule = kalman\nG | A+", "1:1", "no such setting"),
        ("stages a, b\n{}", "1:1", "Write stages: a, b"),
        ("xpect: A is on\n{}", "1:1", "Write expect: A is on"),
        ("A > 0.5\nG | A+", "1:1", "Write expect: A > 0.5"),
        ("{}expect: A > 1,000", "4:13", "could be 1000 or 1.000"),
        ("{}expect: " + "A" * 1_001, "4:8", "too long"),
        ("stages: a, a\n{}expect: A after a is on", "5:9", "more than one stage"),
        ("{}expect: response A < response AX", "4:9", "both sides of this claim read ◊[XA]"),
        ("{}expect: A after 2 = A", "4:9", "both sides"),
        ("idle: 1\nG | 10XA+ | A?", "2:1", "Add context: X"),
        ("lambda: 1.1\nA: 111\nF: 1.1", "1:1", "could be a setting or a row"),
        ("noise: 1010\nA 1010\nF 1010", "1:1", "could be a setting or a row"),
        ("Tone: 101\nA 1111\nF 1010", "1:9", "Tone is 1 mark short"),
        ("G\nTone 011\nA 1111\nF 1010", "2:8", "Tone is 1 mark short"),
        ("A 11\nF 11\nGroup 10\nA 11\nF 11", "3:1", "could be a title or a row"),
        ("{}tone 10", "4:1", "not as wide as the others"),
        ("B 2 0 2 0 3 3 3 3\n{}", "1:3", '"2" is no mark'),
        ("B 1x\nA 11\nF 11", "1:4", "the letter x is no mark"),
        ("B 1x\nidle: 2\nA 11\nF 11", "1:4", "the letter x is no mark"),
        ("B,0,1,2\nA 111\nF 1.1", "1:7", '"2" is no mark'),
        ("very loud tone 1.1\nA 111\nF 1.1", "1:6", "is no mark"),
        ("$B 11\nA 11\nF 11", "1:1", "needs a name"),
        ("light,1,NaN,1\nF,1,0,1", "1:9", "is no mark"),
        ("light,TRUE,NaN,TRUE\nF,1,0,1", "1:12", "is no mark"),
        ("light,1,oops,1\nF,1,0,1", "1:9", "is no mark"),
        ("light,1,0," + "9" * 5_000 + "\nF,1,0,1", "1:11", "is no mark"),
        ("light,3,2,2\nF,1,0,1", "1:7", "is no mark"),
        ("light,y,,y\nF,1,0,1", "1:7", "is no mark"),
        ("B,1;0,1\nA,1,0,1\nF,1,0,1", "1:1", "not split as the other rows are"),
        ("F,1,0,1,0,great", "1:11", '"great" is no mark'),
        ("A,,\nF,,", "1:1", "has no marks"),
        ("G | A+\nB 1 0 2 1", "2:7", "is no mark"),
        ("G | A+\nB 1·x·", "2:5", "is no mark"),
        ("G | A+\nB 1111x1111", "2:7", "is no mark"),
        ("...... \nA 111111\nF 111111", "1:1", "needs a name"),
        ("Control | A | AB\nExp | A+ | A+", "1:12", "a trial ends in"),
        ("Control | nil\nExp | A+", "1:14", "a trial ends in"),
        ("Exp | A+\nControl A+ AB+ x10", "2:9", "belong before this trial"),
        ("Exp,5A+\nControl,5AB", "2:12", "a trial ends in"),
        ("Group,one\nControl,5 AB\nExp,5A+", "2:13", "a trial ends in"),
        ("Control,5 AB\nExp,5A+", "1:13", "a trial ends in"),
        ("Exp,5A+\n,\nControl,5 AB", "3:13", "a trial ends in"),
        ("Rats,one,two\nControl,none,\nExp,5A+,5B+", "2:9", "none is no trial"),
        ("Exp,5A+\nNaive,", "2:1", "no trial with a cue"),
        ("Group,one\nNaive,\nExp,5A+", "2:1", "no trial with a cue"),
        ("Exp,A+,AB+\nControl C+,AB+", "2:9", "a cell short"),
        ("Exp | A+\nThe group with no noise, C+, AB+", "2:24", "only bars split"),
        ("The group with no noise, 5 C+, 5 AB+\n\nExp | A+", "1:24", "only bars split"),
        ("Control: 5C+, 5AB+\n\nExp | A+", "1:13", "only bars split"),
        ("Control,5C+,5AB+\n{}", "1:1", "could be a title or a group"),
        ("Exp – A+/B- | AB+", "1:7", "belong before this trial"),
        ("Exp: mix/5 a+/5 rest | AB+", "1:6", "belong before this trial"),
        ("Exp 10 A+ | 10 AB+", "1:5", "belong before this trial"),
        ("Group,one,Result\nExp,5A+,weak CR\nCon,5B+,CR", "2:9", 'the column "Result" holds'),
        ("Group | one | Outcome\nExp | 5A+ | -\nCon | 5B+ | +", "3:13", 'the column "Outcome"'),
        ("Exp\t5A+\t0.45\nCon\t5B+\t0.05", "1:9", "column 3 holds"),
        ("Group,one,Test\nExp,16 x N→shock,L?\nCon,8 x L→shock,L?", "2:5", "another notation"),
        ("Group,Phase 1,Phase 2\nExp,noise and shock,both", "2:5", "another notation"),
        ("Group | one\nExp | N -> shock", "2:7", "another notation"),
        ("G | 5A+/N→shock", "1:10", "another notation"),
        ("G | 21 AB +/-", "1:11", "rand/10AB+/11AB-"),
        ("G | rand/8(tone)−/+/5C-", "1:17", "which trials are reinforced"),
        ("G | A+/-", "1:6", "which trials are reinforced"),
        ("G | 10cs+", "1:7", "Write (cs) for one, or C S"),
        ("G | 10A>US+ | 5XCS-", "1:9", "The reinforcer is a +"),
        ("Use α=.3 and β=1\nG | A+", "1:5", "would not set alpha"),
        ("It has alpha_A = 0.5.\nMore words\nG | A+", "1:8", "would not set alpha"),
        ("Lamda: 2\nG | A+", "1:1", "Did you mean lambda?"),
        ("Alhpa: 30\nG | A+", "1:1", "Did you mean alpha?"),
        ("ITI: 5\nG | A+", "1:1", "Did you mean idle?"),
        ("Number of shuffles: 100\nG | A+", "1:1", "Did you mean orders?"),
        ("Random seed: 3\nG | A+", "1:1", "Did you mean seed?"),
        ("G" * 81 + " | A+", "1:1", "at most 80 characters"),
        ("G | 10A+#why", "1:9", "# is no cue"),
        ("G | " + "/".join(f"(c{n})+" for n in range(1_025)), "1:1", "1,024 channels"),
        ('"One\ntwo",5A+', "2:1", "broken over two lines"),
        ("A 11 | 1\nF 11 | 1 | | 1", "2:14", "F is 1 mark too long"),
        ("lambda during 1 2", "1:1", "needs a colon"),
        ("Phase 1 | Phase 2 | Test\nA+ | AB+ | B?\nC+ | AB+ | B?", "2:1", "or its first stage"),
        ("Training\tCompound\tTest\nA+\t9AB+\tB?\nC+\t9AB+\tB?", "2:1", "or its first stage"),
        ("| A+ | AB+ |\n| - | AB+ |", "1:1", "or its first stage"),
        ("A+/C- | AB+/CD+ | B?/D?", "1:1", "or its first stage"),
        ("(tone)+,(tone)B+,B?", "1:1", "or its first stage"),
        ("10 A+,10 AB+\n10 C+,10 AB+", "1:1", "or its first stage"),
        ("rand/A+(2)/B- | AB+", "1:1", "or its first stage"),
        ("Phase 1 | Phase 2 | Test\nnone | AB+ | B?\nA+ | AB+ | B?", "3:1", "or its first stage"),
        ("Group,Blocking,Control\nPretraining,10A+,10C+", "2:1", "stages, and not groups"),
        ("Phase,Blocking,Control\nPretraining,10A+,10C+", "2:1", "stages, and not groups"),
        (",Blocking,Control\nStage 1,9A+,9C+\nStage 2,AB+,AB+", "2:1", "stages, and not groups"),
        ("Phase 1 | 10A+\nPhase 2 | 10AB+", "1:1", "stages, and not groups"),
        ("A,1,2,4,8\nX,1,1,1,1\nF,1,1,1,1", "1:5", "add the line amounts: A"),
        ("pitch,60,70,80,90\nX,1,1,1,1\nF,1,1,1,1", "1:7", "add the line amounts: pitch"),
        ("horn,present,present,absent\nX,1,1,1\nF,1,1,0", "1:6", '"present" is no mark'),
        ("tone,soft,medium,loud\nX,1,1,1\nF,1,1,0", "1:6", '"soft" is no mark'),
        ("G | A+\nControl: 10C+, 10AB+.", "2:10", "holds a trial"),
        ("G | A+\nControl: 20A+, 8A- (no shock)", "2:10", "holds a trial"),
        ("G | A+\nControl: 20 A+ then 8 A-", "2:10", "holds a trial"),
        ("G | A+\nControl    A+ (20)    A- (8)", "2:12", "holds a trial"),
        ("G | A+\nGroup # 1 | 10A+ | 10AB+", "2:7", "a number or a comment"),
        ("Group,one,two\n#1,10A+,10AB+\nG,A+,A+", "2:1", "a number or a comment"),
        ("alpha 0.3, beta 0.5\nG | A+", "1:1", "would not set alpha"),
        ("idle 2, duration 3\nG | A+", "1:1", "as in idle: 2\n"),
        ("1. alpha: 0.3\nG | A+", "1:4", "would not set alpha"),
        ("Falling,yes\nG | A+", "1:1", "Write Falling: yes"),
        ("Falling: yes (a ratio)\nG | A+", "1:10", "on or off"),
        ("G | AB+\nExpect that A > B", "2:1", "Write expect: A > B"),
        ("G | A+\nControl - 20a+ then 8a-.", "2:11", "holds a trial"),
        ("Parameters: alpha A .3 (tone)\nG | A+", "1:13", "would not set alpha"),
        ("Alpha A,0.3\nG | A+", "1:1", "Write Alpha A: 0.3"),
        ("G | A+\nH | A-\nExpect - A in G > A in H", "3:1", "Write expect: A in G > A in H"),
        ("Context: fear conditioning\nG | A+", "1:10", "If the line is only text"),
        ("Attention: hand in by Friday.\nG | A+", "1:12", "If the line is only text"),
        ("Note from Sam: check this.\nG | A+", "1:6", "If the line is only text"),
        ("G | 5rest", "1:1", "no trial with a cue"),
        ("| Control |\n| Exp | A+ |", "1:1", "no trial with a cue"),
        ("Blocking: 10A+ | 10AB+", "1:11", "a | belong before this trial"),
        ("G | A+\nControl: 10AB+/10C-", "2:10", "a | belong before this trial"),
        ("G | A+\n| 5B?", "2:1", "starts with its group's name"),
        ("G | 999999999A+", "1:5", "1,000,000 columns"),
        ("G | " + "9" * 5_000 + "A+", "1:5", "1,000,000 columns"),
        ("One | 600000A+\nTwo | 600000A+", "2:7", "1,000,000 columns"),
        ("idle: 1000\nG | 1000XA+", "1:1", "1,000,000 columns"),
        ("A " + "1" * 1_000_001 + "\nF " + "1" * 1_000_001, "1:1", "1,000,000 columns"),
        ("".join(f"c{n} 1·1·\n" for n in range(1_025)), "1025:1", "1,024 channels"),
        ("G | ABCDEGHIJKLMNOPQR+", "1:1", "span"),
        ("orders: 1000000\nG | rand/50A+/50B-", "2:1", "25,000,000 values"),
        ("G | 900000ABCDEGHIJKLMNOPQ+", "1:1", "updates in a run"),
        ("\n" * 100_001, "1:1", "100,000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_the_place_and_the_cause(text, place, cause):
    error = refusal(text)
    assert str(error).startswith(f"t.txt:{place}: ")
    assert cause in str(error)
    assert len(error.problems) == 1


def test_an_error_shows_its_line_a_caret_and_a_mend():
    assert str(refusal("漢字 1.l. 1.1.\n{}")).splitlines() == [
        "t.txt:1:6: the letter l is no mark",
        "  漢字 1.l. 1.1.",
        "         ^",
        "  Write 1 for active, and · or a full stop for inactive.",
        '  If the line is only text, start it with # or put it in "quotes".',
    ]


def test_a_long_line_is_cut_around_its_caret():
    _, line, caret, *_ = str(refusal(f"A {'1' * 500}l{'1' * 499}\nF {'1' * 1000}")).splitlines()
    assert line[caret.index("^")] == "l"
    assert len(line) <= 80


def test_every_mistake_is_reported_in_order():
    text = "alpha Q: 0.3\nG\nA 1?1.\nB 1111\nC 111\nH | A+/B/C\nexpect: Z in H is on\nrate: 7"
    assert [problem.place.line for problem in refusal(text).problems] == [1, 3, 5, 5, 6, 6, 7, 8]


@pytest.mark.parametrize(
    "design", ["Control | 10 AB + | test B", "A+ | AB+ | B?", "Group # 1 | 10A+ | 10AB+"]
)
def test_a_design_of_the_wrong_shape_hides_no_other_mistake(design):
    text = f"alpah: 0.3\nG\nA 1111\nB 111\nC 1l11\nF 1111\n\n{design}\nrate: 7"
    assert [problem.place.line for problem in refusal(text).problems] == [1, 4, 5, 8, 9]


def test_errors_are_capped_with_a_count_of_the_rest():
    error = refusal("G | A+/" + "/".join(f"{n}A" for n in range(500)))
    assert (len(error.problems), str(error).count("t.txt")) == (500, 20)
    assert str(error).endswith("and 480 more mistakes")


def test_a_broken_row_is_not_reported_again_as_missing():
    assert len(refusal("alpha B: 0.3\nG\nA 1111\nB 1l11\nF 1111\nexpect: B is on").problems) == 1


def test_a_named_machine_says_which_of_the_files_settings_it_lacks(cli, write):
    status, _, err = cli("run", write("alpha: 0.5\nG | A+"), "--machine", "surprise")
    assert (status, err) == (0, "condbench: alpha has no effect, as surprise has no such setting\n")


def test_the_reinforcer_of_a_table_that_is_read_cannot_change():
    with pytest.raises(InputError, match="is already F"):
        condbench.run(condbench.parse(ROWS), reinforcer="A")


def test_a_misspelt_setting_from_the_caller(cli, write):
    status, _, err = cli("run", write(ROWS), "--set", "alhpa=0.3")
    assert status == 2
    assert "Did you mean alpha?" in err


@pytest.mark.parametrize(
    ("encoding", "mark"), [("cp1252", "·"), ("utf-16", "·"), ("utf-16-le", ".")]
)
def test_bytes_that_are_not_utf8(cli, write, encoding, mark):
    status, _, err = cli("run", write(f"A 1{mark}1\nF 111\n".encode(encoding)))
    assert status == 2
    assert "not UTF-8" in err


def test_a_file_past_64_megabytes(cli, tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(2**26 + 1)
    assert "64 MB" in cli("run", "big.txt").err


def test_span_brings_a_wide_lattice_within_the_limit():
    assert len(condbench.run(condbench.parse("G | ABCDEGHIJKLMNOPQR+"), span=2)["G"].w) == 17 + 136


@pytest.mark.parametrize(
    ("line", "mend"),
    [("H | 4CS1+", "(CS1)"), ("V0 A: 0.5", "start?"), ("learning rate: 0.5", "alpha?")],
)
def test_the_mend_for_what_a_textbook_would_write(line, mend):
    assert mend in str(refusal(f"G | A+\n{line}"))


@pytest.mark.parametrize("text", ["A 1111\nF 1 -1 1 -1", "F 1 -1 1 -1\nA 1111"])
def test_a_row_of_numbers_is_offered_amounts_wherever_it_stands(text):
    with pytest.raises(condbench.InputError, match="add the line amounts: F"):
        condbench.parse(text)
