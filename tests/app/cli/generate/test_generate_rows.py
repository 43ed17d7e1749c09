"""A suite's rows fail a rewrite whose SQL differs in one null, join, group, order or rounding."""
import json
import shutil
import unittest

from confirm.test_confirm_effects import source
from stored_data import STAFF, StoredDataCase, sql
from support import COBEQ

ARGUMENT = STAFF + "LINKAGE SECTION.\n01  D PIC XX.\n"
SHOW = "    MOVE N TO SHOWN MOVE SQLCODE TO CODE-1\n    DISPLAY SHOWN CODE-1\n"


def once(statement):
    return sql(statement) + SHOW


def cursor(query):
    return (sql("DECLARE C1 CURSOR FOR " + query) + sql("OPEN C1") + "    PERFORM 4 TIMES\n"
            + sql("FETCH C1 INTO :N :I") + SHOW + "    END-PERFORM\n")


class RowsTest(StoredDataCase):
    def assert_fails(self, form, text, *mistakes):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.program(form(text), ARGUMENT, using="USING D")
        self.generate()
        for old, new in (("", ""), *mistakes):
            with self.subTest(new):
                self.assertIn(old, text)
                self.write("new/SAMPLE.cbl", source(form(text.replace(old, new)) + "    GOBACK.",
                                                    ARGUMENT, using="USING D"))
                self.cobeq("run", "out", "--no-causes", "--command",
                           f"'{COBEQ}' eval new/SAMPLE.cbl", status=1 if old else 0)

    def test_nulls(self):
        self.assert_fails(once, "SELECT COALESCE(PAY, 100) INTO :N FROM STAFF WHERE DEPT = :D",
                          ("100", "999"))
        self.assert_fails(once, "SELECT COUNT(HIRED) INTO :N FROM STAFF WHERE DEPT <> :D",
                          ("HIRED", "*"), ("DEPT", "COALESCE(DEPT, '')"))

    def test_the_arms_of_a_case_and_a_cut_product(self):
        self.assert_fails(once, "UPDATE STAFF SET PAY = CASE WHEN ID > 5 THEN PAY + 10 "
                                "ELSE PAY - 1 END WHERE DEPT = :D",
                          ("> 5", ">= 5"), ("10", "11"), ("- 1", "- 2"))
        self.assert_fails(once, "UPDATE STAFF SET PAY = PAY * 1.015 WHERE DEPT = :D",
                          ("PAY * 1.015", "ROUND(PAY * 1.015, 2)"))

    def test_an_outer_join_a_list_and_a_subquery_under_not(self):
        self.assert_fails(once, "SELECT COUNT(*) INTO :N FROM STAFF LEFT JOIN DEPT ON CODE = DEPT "
                                "WHERE ID IN (1, 4, 9)", ("LEFT ", ""), (", 9", ""), (", 4", ""))
        self.assert_fails(once, "SELECT COUNT(*) INTO :N FROM DEPT WHERE NOT EXISTS (SELECT 1 FROM "
                                "STAFF WHERE DEPT = CODE AND PAY > 50)",
                          ("> 50", ">= 50"), ("> 50", "> 51"), ("PAY", "COALESCE(PAY, 99)"))

    def test_orders_duplicates_and_limits(self):
        self.assert_fails(cursor, "SELECT ID FROM STAFF WHERE DEPT = :D ORDER BY PAY DESC, ID",
                          (", ID", ", ID DESC"), ("PAY DESC, ", ""),
                          ("PAY", "COALESCE(PAY, -99999)"))
        self.assert_fails(cursor,
                          "SELECT DISTINCT ID FROM STAFF ORDER BY ID FETCH FIRST 2 ROWS ONLY",
                          ("DISTINCT", ""), ("2", "3"))

    def test_patterns_averages_and_an_aggregate_in_a_subquery(self):
        self.assert_fails(once, "SELECT AVG(PAY) INTO :N :I FROM STAFF WHERE NAME LIKE 'AB%'",
                          ("LIKE 'AB%'", "= 'AB'"), ("AB%", "A%"), ("AB%", "%AB%"),
                          ("PAY", "COALESCE(PAY, 0)"))
        self.assert_fails(once, "SELECT PAY INTO :N :I FROM STAFF WHERE ID = "
                                "(SELECT MAX(ID) FROM STAFF WHERE DEPT = :D)", ("MAX", "MIN"))

    def test_groups(self):
        self.assert_fails(cursor, "SELECT SUM(PAY) FROM STAFF GROUP BY ID, NAME ORDER BY ID, NAME",
                          ("SUM", "MAX"), ("ID, NAME", "ID"))

    def test_a_side_that_no_row_shows_is_unreached(self):
        self.program(once("SELECT ID INTO :N FROM STAFF WHERE ID > 5 AND ID > 7"))
        self.generate()
        boundary, = [one for one in self.read_json("out/rules/SAMPLE.rules.json")["boundaries"]
                     if one["text"] == "ID > 5"]
        self.assertEqual([side["status"] for side in boundary["sides"]],
                         ["unreached", "unreached", "exercised"])

    def test_no_null_is_injected_for_a_column_that_has_none(self):
        def codes(column):
            self.program(once(f"SELECT {column} INTO :N FROM STAFF WHERE DEPT = :D"), ARGUMENT,
                         using="USING D")
            given = json.dumps({"$tables": {"STAFF": []},
                                "$replies": {"SQL SELECT STAFF": [{"status": "none"}]}})
            return "-305" in self.cobeq("eval", input=given, status=2).stdout
        self.assertEqual((codes("ID"), codes("PAY")), (False, True))

    def test_state_that_is_only_in_tables_makes_no_sequence_of_calls(self):
        self.program(sql("SELECT PAY INTO :N :I FROM STAFF WHERE DEPT = :D")
                     + "    IF SQLCODE NOT = 0 GOBACK END-IF\n"
                     + sql("UPDATE STAFF SET PAY = :N + 1 WHERE DEPT = :D"), ARGUMENT,
                     using="USING D")
        for fixture in self.generate():
            self.assertFalse(fixture["id"].endswith("sequence"), fixture["id"])


if __name__ == "__main__":
    unittest.main()
