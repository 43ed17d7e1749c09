"""Holds the built-in date services to Python's calendar and to the examples in IBM's manual."""
import datetime
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

DAY_ZERO = datetime.datetime(1582, 10, 14)
CLOCK = "2024-02-29T23:59:58.12"
PARTS = "P-YEAR P-MONTH P-DAY P-HOUR P-MINUTE P-SECOND P-MILLI"
CALLER = f"""IDENTIFICATION DIVISION.
PROGRAM-ID. DATES.
DATA DIVISION.
WORKING-STORAGE SECTION.
01 INPUT-STRING. 05 INPUT-SIZE PIC S9(4) BINARY VALUE 30. 05 INPUT-TEXT PIC X(30).
01 MASK-STRING. 05 MASK-SIZE PIC S9(4) BINARY VALUE 50. 05 MASK-TEXT PIC X(50).
01 FC. 02 TOKEN.
COPY CEEIGZCT.
   03 SEVERITY PIC S9(4) BINARY. 03 MESSAGE-NO PIC S9(4) BINARY. 03 PIC X(4).
   02 PIC S9(9) BINARY.
01 DAYS PIC S9(9) BINARY.
01 WEEKDAY PIC S9(9) BINARY.
01 SECS COMP-2.
{"".join(f"01 {part} PIC S9(9) BINARY. " for part in PARTS.split())}
LINKAGE SECTION.
01 ASKED. 05 SERVICE PIC X(8). 05 WORDS-IN PIC X(30). 05 MASK PIC X(50).
   05 NUMBER-IN PIC S9(12)V999.
01 ANSWER. 05 WORDS-OUT PIC X(80). 05 NUMBER-OUT PIC S9(12)V999. 05 CODE-OUT PIC 9(4).
   05 NAMED PIC X(6).
PROCEDURE DIVISION USING ASKED ANSWER.
    INITIALIZE ANSWER
    MOVE WORDS-IN TO INPUT-TEXT
    MOVE MASK TO MASK-TEXT
    COMPUTE DAYS = NUMBER-IN ON SIZE ERROR MOVE 0 TO DAYS END-COMPUTE
    COMPUTE SECS = NUMBER-IN
    EVALUATE SERVICE
    WHEN "CEEDAYS" CALL "CEEDAYS" USING INPUT-STRING MASK-STRING DAYS FC
        MOVE DAYS TO NUMBER-OUT
    WHEN "OMITTED" MOVE LOW-VALUES TO FC
        CALL "CEEDAYS" USING INPUT-STRING MASK-STRING DAYS OMITTED
        MOVE DAYS TO NUMBER-OUT
    WHEN "CEECBLDY" CALL "CEECBLDY" USING INPUT-STRING MASK-STRING DAYS FC
        MOVE DAYS TO NUMBER-OUT
    WHEN "CEEDATE" CALL "CEEDATE" USING DAYS MASK-STRING WORDS-OUT FC
    WHEN "CEEDYWK" CALL "CEEDYWK" USING DAYS WEEKDAY FC
        MOVE WEEKDAY TO NUMBER-OUT
    WHEN "CEESECS" CALL "CEESECS" USING INPUT-STRING MASK-STRING SECS FC
        COMPUTE NUMBER-OUT ROUNDED = SECS
    WHEN "CEEDATM" CALL "CEEDATM" USING SECS MASK-STRING WORDS-OUT FC
    WHEN "CEELOCT" CALL "CEELOCT" USING DAYS SECS WORDS-OUT FC
        COMPUTE NUMBER-OUT ROUNDED = SECS
    WHEN "CEEGMT" CALL "CEEGMT" USING DAYS SECS FC
        MOVE DAYS TO NUMBER-OUT
    WHEN "CEEUTC" CALL "CEEUTC" USING DAYS SECS FC
        MOVE DAYS TO NUMBER-OUT
    WHEN OTHER CALL "CEESECI" USING SECS {PARTS} FC
        ADD 1 TO P-HOUR
        CALL "CEEISEC" USING {PARTS} SECS FC
        COMPUTE NUMBER-OUT ROUNDED = SECS
    END-EVALUATE
    MOVE MESSAGE-NO TO CODE-OUT
    IF CEE000 MOVE "CEE000" TO NAMED END-IF
    IF CEE2EC MOVE "CEE2EC" TO NAMED END-IF
    GOBACK.
"""


def moments():
    chooser = random.Random(1)
    edges = [(1582, 10, 15), (1600, 2, 29), (1900, 2, 28), (1900, 3, 1), (2000, 2, 29),
             (2023, 12, 31), (9999, 12, 31)]
    return [datetime.datetime(*edge) for edge in edges] + [
        DAY_ZERO + datetime.timedelta(days=chooser.randint(100, 3074324),
                                      milliseconds=chooser.randrange(23 * 3600 * 1000))
        for _ in range(40)]


def seconds_of(moment):
    milliseconds = (moment - DAY_ZERO) // datetime.timedelta(milliseconds=1)
    return f"{milliseconds // 1000}.{milliseconds % 1000:03}"


def day_of(moment):
    return f"{(moment - DAY_ZERO).days}.000"


class DateServices(unittest.TestCase):
    maxDiff = None

    def answers(self, questions, dialect="ibm"):
        lines = [json.dumps({"SERVICE": service, "MASK": mask, "$clock": CLOCK,
                             "WORDS-IN": words, "NUMBER-IN": number})
                 for service, mask, words, number in questions]
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "DATES.cbl"
            source.write_text(CALLER, encoding="utf-8")
            done = subprocess.run([os.environ["COBEQ"], "eval", source, "--dialect", dialect],
                                  input="\n".join(lines) + "\n", capture_output=True, text=True,
                                  check=False)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(answers), len(questions), done.stderr)
        return answers

    def check(self, cases):
        """Each case is a question, then the words, number and message that answer it."""
        for dialect in ["ibm", "gnucobol"]:
            for case, answer in zip(cases, self.answers([case[:4] for case in cases], dialect)):
                found = tuple(answer.get(key) for key in ["WORDS-OUT", "NUMBER-OUT", "CODE-OUT"])
                self.assertEqual(found, case[4:], (dialect, case[:4], answer))

    def test_agree_with_the_calendar(self):
        cases = []
        for moment in moments():
            day, seconds = day_of(moment), seconds_of(moment)
            stamp = moment.isoformat(" ", "milliseconds")
            later = seconds_of(moment + datetime.timedelta(hours=1))
            cases += [
                ("CEEDAYS", "YYYYMMDD", moment.strftime("%Y%m%d"), "0", "", day, 0),
                ("CEEDATE", "Www DD.MM.YYYY", "", day, moment.strftime("%a %d.%m.%Y"), "0.000", 0),
                ("CEEDYWK", "", "", day, "", f"{moment.isoweekday() % 7 + 1}.000", 0),
                ("CEESECS", "YYYY-MM-DD HH:MI:SS.999", stamp, "0", "", seconds, 0),
                ("CEEDATM", "YYYY-MM-DD HH:MI:SS.999", "", seconds, stamp, "0.000", 0),
                ("PARTS", "", "", seconds, "", later, 0)]
            if moment.year > 1600:
                julian = moment.strftime("%Y.%j")
                integer = (moment - datetime.datetime(1600, 12, 31)).days
                cases += [("CEEDATE", "YYYY.DDD", "", day, julian, "0.000", 0),
                          ("CEECBLDY", "YYYY.DDD", julian, "0", "", f"{integer}.000", 0)]
        self.check(cases)

    def test_read_and_write_the_pictures_of_the_manual(self):
        june = [("MM/DD/YY", "6/2/88"), ("MM/DD/YY", "06/02/88"), ("MMDDYY", "060288"),
                ("YYDDD", "88154"), ("DD MMM YYYY", "  02 JUN 1988")]
        self.check([("CEEDAYS", mask, words, "0", "", "148155.000", 0) for mask, words in june] + [
            ("OMITTED", "YYDDD", "88154", "0", "", "148155.000", 0),
            ("CEEDATE", "Wwwwwwwwwz, Mmmmmmmmmz ZD, YYYY", "", "148155",
             "Thursday, June 2, 1988", "0.000", 0),
            ("CEEDATE", "ZM/ZD/YY WWW", "", "148138", "5/16/88 MON", "0.000", 0),
            ("CEEDATM", "ZH:MI AP", "", "86401", "12:00 AM", "0.000", 0),
            ("CEESECS", "YYYY/MM/DD HH:MI:SS", "1582/10/15", "0", "", "86400.000", 0)])

    def test_take_the_century_and_the_time_from_the_clock(self):
        now = datetime.datetime.fromisoformat(CLOCK + "0")
        self.check([
            ("CEEDAYS", "YYMMDD", "440101", "0", "", day_of(datetime.datetime(1944, 1, 1)), 0),
            ("CEEDAYS", "YYMMDD", "431231", "0", "", day_of(datetime.datetime(2043, 12, 31)), 0),
            ("CEELOCT", "", "", "0", "20240229235958120", seconds_of(now), 0),
            ("CEEGMT", "", "", "0", "", day_of(now), 0),
            ("CEEUTC", "", "", "0", "", day_of(now), 0)])

    def test_give_feedback_codes(self):
        faults = [("CEEDAYS", "MM/DD", "12/31", 2507), ("CEEDAYS", "MM/DD/YY", "02/29/90", 2508),
                  ("CEEDAYS", "YYYY.DDD", "1990.366", 2508),
                  ("CEEDAYS", "YYYYMMDD", "15821014", 2513),
                  ("CEECBLDY", "YYYYMMDD", "16001231", 2513),
                  ("CEEDAYS", "YYYYMMDD", "20201301", 2517),
                  ("CEEDAYS", "YYYY-MM-DD", "2020-AB-01", 2520),
                  ("CEESECS", "YYYYMMDDHH", "2020010124", 2510),
                  ("CEESECS", "YYYYMMDD", "2020010A", 2525), ("CEEDATE", "YYYY", "", 2512),
                  ("CEEDYWK", "", "", 2512), ("CEEDATM", "YYYY", "", 2505)]
        self.check([(*fault[:3], "0", "", "0.000", fault[3]) for fault in faults])
        answers = self.answers([("CEEDAYS", "YYYYMMDD", day, "0")
                                for day in ["20230228", "20230229"]])
        self.assertEqual([answer["NAMED"] for answer in answers], ["CEE000", "CEE2EC"])

    def test_never_guess(self):
        questions = [("CEEDAYS", "<JJJJ> YY.MM.DD", "Showa 63.06.02", "0"),
                     ("CEEDAYS", "", "06/02/88", "0"), ("CEEDAYS", "YYYYMMDD", "20201399", "0"),
                     ("OMITTED", "YYYYMMDD", "20200230", "0"), ("CEEDATE", "RRRR", "", "148155")]
        for answer in self.answers(questions):
            self.assertRegex(answer.get("$error", ""), "in CEEDA(YS|TE), .* is not modelled")


if __name__ == "__main__":
    unittest.main()
