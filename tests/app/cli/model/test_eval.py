"""`cobeq eval`: a line of `expect` for each line of `given`."""
import json
import select
import subprocess

from generated import PROGRAMS
from support import COBEQ, CobeqTest

GIVEN = {"PRICE": "19.80", "WEIGHT": 20, "PARCELS": 601, "CHANGE": -5}
EXPECT = {"TAX": "1.49", "SHARE": 2, "LOAD": 1, "DISTANCE": 5}


class EvalTest(CobeqTest):
    def answers(self, name, lines, *options, status=0):
        text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n"
                       for line in lines)
        done = self.cobeq("eval", PROGRAMS / f"{name}.cbl", *options, input=text, status=status)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_an_absent_input_is_zero_whatever_the_line_before_held(self):
        self.assertEqual(self.answers("AMOUNTS", [GIVEN, {}]),
                         [EXPECT, {"TAX": "0.00", "SHARE": 0, "LOAD": 400, "DISTANCE": 0}])

    def test_spelling_line_ends_and_fields_that_are_not_read_change_nothing(self):
        lines = [json.dumps(GIVEN) + "\r", "", {**GIVEN, "PRICE": 19.8, "WEIGHT": "20"},
                 {key.lower(): value for key, value in GIVEN.items()}, {**GIVEN, "LOAD": 77}]
        self.assertEqual(self.answers("AMOUNTS", lines), [EXPECT] * 4)

    def test_a_line_that_cannot_be_taken_gets_an_error_and_the_next_an_answer(self):
        refused = [("{", ""), ("[1]", "object"), ({"PRISE": 1}, "PRISE"),
                   ({"WEIGHT": 1000}, "WEIGHT"), ({"PRICE": "0.001"}, "PRICE"),
                   ({"PARCELS": -1}, "PARCELS")]
        *errors, last = self.answers("AMOUNTS", [line for line, _ in refused] + [GIVEN], status=2)
        for (_, cause), answer in zip(refused, errors, strict=True):
            self.assertEqual(list(answer), ["$error"])
            self.assertIn(cause, answer["$error"])
        self.assertEqual(last, EXPECT)

    def test_a_run_with_no_known_result_gets_an_error_that_says_why(self):
        lines = [{"ACTION": "Q"}, {"ACTION": "T", "SLOT": 9}, {"ACTION": "T", "SLOT": 2}]
        unsupported, outside, inside = self.answers("GAPS", lines, status=2)
        self.assertIn("XML GENERATE", unsupported["$error"])
        self.assertIn("outside its record", outside["$error"])
        self.assertEqual(inside, {"RESULT": 2})

    def test_the_dialect_decides_precision_order_and_abends(self):
        lines = [{"YR": 2023, "GRADE": "1", "HEADS": 7}, {"YR": 2024, "GRADE": "Z", "HEADS": 0}]
        self.assertEqual(self.answers("PLATFORM", lines),
                         [{"LEAP-YR": 2020, "LATE-FLAG": "Y", "PER-HEAD": 85}, {"$abend": "S0CB"}])
        self.assertEqual(self.answers("PLATFORM", lines, "--dialect", "gnucobol"),
                         [{"LEAP-YR": 2023, "LATE-FLAG": "N", "PER-HEAD": 85},
                          {"LEAP-YR": 2024, "LATE-FLAG": "Y", "PER-HEAD": 7}])

    def test_the_clock_displayed_lines_and_the_return_code_have_keys_of_their_own(self):
        self.assertEqual(self.answers("CLOCK", [{"$clock": "2024-02-29T23:59:58.12"}]),
                         [{"$display": ["DAY 2024060", "TIME 23595812"], "$returnCode": 4}])

    def test_an_open_that_answers_97_has_succeeded_without_a_file_status_too(self):
        given = [{"LK-AMOUNT": 7, "$replies": {"OPEN PRINTED": [{"status": status}]}}
                 for status in ("97", "96")]
        opened, failed = self.answers("SHORT", given)
        self.assertEqual(opened["$written"]["PRINTED"], ["AMOUNT  7"])
        self.assertEqual([opened.get("$abend"), failed["$abend"]], [None, "U4038"])

    def test_a_line_is_answered_before_the_next_is_sent(self):
        with subprocess.Popen([COBEQ, "eval", PROGRAMS / "AMOUNTS.cbl"], cwd=self.folder, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as model:
            for _ in range(2):
                print(json.dumps(GIVEN), file=model.stdin, flush=True)
                self.assertTrue(select.select([model.stdout], [], [], 300)[0], "no answer came")
                self.assertEqual(json.loads(model.stdout.readline()), EXPECT)
        self.assertEqual(model.returncode, 0)
