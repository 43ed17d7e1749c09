"""Page breaks and skipped lines in `$written`, worked out by hand from the ADVANCING phrase."""
from confirm.test_confirm_effects import source
from model.test_replies import ReplyCase


def report(*phrases, organization="", linage="", data=""):
    writes = "".join(f"WRITE A-LINE FROM '{chr(ord('A') + at)}' {phrase}\n"
                     for at, phrase in enumerate(phrases))
    return source(f"OPEN OUTPUT PAPER\n{writes}CLOSE PAPER GOBACK.", data=data,
                  selects=f"SELECT PAPER ASSIGN TO PAPER {organization}.",
                  files=f"FD  PAPER {linage}.\n01  A-LINE PIC X(4).")


class PrintingTest(ReplyCase):
    def assert_prints(self, text, *lines):
        self.assert_answers(text, ({}, {"$written": {"PAPER": list(lines)}}))

    def test_after_advancing(self):
        for organization in ("", "LINE SEQUENTIAL"):
            self.assert_prints(
                report("AFTER 2", "", "AFTER 1", "AFTER GAP", "AFTER 0", "AFTER PAGE",
                       organization=organization, data="01  GAP PIC 9 VALUE 3."),
                "", "A", "B", "C", "", "", "D", "\rE", "\fF")

    def test_before_advancing_moves_the_next_line(self):
        self.assert_prints(
            report("BEFORE 1", "BEFORE 2", "BEFORE PAGE", "BEFORE PAGE", "AFTER 2", "BEFORE 5"),
            "A", "B", "", "C", "\fD", "\f", "", "E", "\rF")

    def test_a_channel_has_the_name_that_special_names_gives_it(self):
        self.assert_prints(
            report("AFTER 1", "AFTER NEW-PAGE").replace(
                "INPUT-OUTPUT SECTION.", "CONFIGURATION SECTION. SPECIAL-NAMES. C01 IS NEW-PAGE.\n"
                "       INPUT-OUTPUT SECTION."), "A", "\fB")

    def test_a_line_that_does_not_fit_on_a_page_of_linage_starts_the_next(self):
        self.assert_prints(report("AFTER 1", "", "", "AFTER 1", "AFTER 2", linage="LINAGE 3"),
                           "", "A", "B", "\fC", "D", "\fE")
        # LINAGE-COUNTER is 3 for both A and C, which is the fourth line of the paper.
        self.assert_prints(report("AFTER 2", "AFTER PAGE", "AFTER 2", linage="LINAGE 4 TOP 1"),
                           "", "", "", "A", "\f", "B", "", "C")
        self.assert_prints(report("BEFORE 1", "BEFORE 1", "BEFORE 1", linage="LINAGE 2 TOP 1"),
                           "", "A", "B", "\f", "C")

    def test_a_version_that_moves_the_paper_otherwise_fails(self):
        self.generate(report("AFTER PAGE", "AFTER 2"))
        for phrases, status in ((("AFTER PAGE", "AFTER 2"), 0), (("AFTER 1", "AFTER 2"), 1),
                                (("AFTER PAGE", "AFTER 3"), 1), (("AFTER PAGE", "BEFORE 2"), 1)):
            self.write("new/SAMPLE.cbl", report(*phrases))
            self.cobeq("run", "out", "--cobol", "new/SAMPLE.cbl", status=status)
