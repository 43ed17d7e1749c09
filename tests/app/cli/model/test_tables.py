"""SQL on a fixture's rows. The values are worked out by hand from Db2's SQL Reference."""
from confirm.test_confirm import SUITE
from stored_data import STAFF, StoredDataCase, sql, staff

ROWS = [staff(1, "ALDER", "A", "100.00", "2020-01-31"), staff(2, "BIRCH", "A", "250.50"),
        staff(3, "CEDAR", "B", None, "2019-03-01"), staff(4, "ELM")]
DEPTS = [{"CODE": "A", "TITLE": "SALES"}, {"CODE": "C", "TITLE": "LEGAL"}]
SHOW_CODE = "    MOVE SQLCODE TO CODE-1 DISPLAY FUNCTION TRIM(CODE-1)\n"
SHOW_NUMBER = """    MOVE SQLCODE TO CODE-1 MOVE N TO SHOWN
    EVALUATE TRUE
      WHEN SQLCODE NOT = 0 DISPLAY FUNCTION TRIM(CODE-1)
      WHEN I < 0 DISPLAY 'NULL'
      WHEN OTHER DISPLAY FUNCTION TRIM(SHOWN)
    END-EVALUATE
"""


def tables(**rows):
    return {"$tables": rows}


class QueryTest(StoredDataCase):
    def test_numbers(self):
        queries = {
            "PAY INTO :N :I FROM STAFF WHERE ID = 2": "250.50",
            "PAY INTO :N :I FROM STAFF WHERE ID = 3": "NULL",
            "PAY INTO :N FROM STAFF WHERE ID = 3": "-305",
            "PAY INTO :N :I FROM STAFF WHERE ID = 9": "100",
            "PAY * 1000 INTO :N FROM STAFF WHERE ID = 2": "-304",
            "COUNT(*) INTO :N :I FROM STAFF WHERE DEPT <> 'A'": "1.00",
            "COUNT(*) INTO :N :I FROM STAFF WHERE NOT (PAY > 200)": "1.00",
            "COUNT(DISTINCT DEPT) INTO :N :I FROM STAFF": "2.00",
            "SUM(PAY) INTO :N :I FROM STAFF": "350.50",
            "SUM(PAY) INTO :N :I FROM STAFF WHERE ID > 9": "NULL",
            "AVG(ID) INTO :N :I FROM STAFF": "2.00",
            "COALESCE(MAX(PAY), -1) INTO :N :I FROM STAFF WHERE DEPT = 'B'": "-1.00",
            "COUNT(*) INTO :N :I FROM STAFF, DEPT WHERE DEPT = CODE": "2.00",
            "COUNT(*) INTO :N :I FROM STAFF S LEFT JOIN DEPT D ON S.DEPT = D.CODE "
            "WHERE D.CODE IS NULL": "2.00",
            "COUNT(*) INTO :N :I FROM DEPT WHERE CODE NOT IN (SELECT DEPT FROM STAFF)": "0.00",
            "COUNT(*) INTO :N :I FROM DEPT D WHERE NOT EXISTS "
            "(SELECT * FROM STAFF WHERE DEPT = D.CODE)": "1.00",
            "ID INTO :N :I FROM STAFF WHERE PAY = (SELECT MIN(PAY) FROM STAFF)": "1.00",
            "ID INTO :N :I FROM STAFF ORDER BY HIRED DESC, ID DESC FETCH FIRST ROW ONLY": "4.00",
            "SUM(ID) INTO :N :I FROM STAFF GROUP BY DEPT HAVING COUNT(*) > 1": "3.00",
            "ID INTO :N :I FROM STAFF WHERE NAME LIKE '_E%R '": "3.00",
            "DAYS(HIRED) - DAYS('2019-12-31') INTO :N :I FROM STAFF WHERE ID = 1": "31.00",
            "ID INTO :N :I FROM STAFF WHERE HIRED BETWEEN '2019-02-30' AND '2020-01-01'": "-181",
            "CASE WHEN PAY > 100 THEN 1 ELSE 7 / 2 END INTO :N :I FROM STAFF WHERE ID = 3": "3.00",
            "COALESCE(ID, 0.0) / 2 INTO :N :I FROM STAFF WHERE ID = 3": "1.50",
            "CASE WHEN ID = 9 THEN PAY ELSE 1 END / 2 INTO :N :I FROM STAFF WHERE ID = 3": "0.50",
            "LENGTH(COALESCE(DEPT, NAME)) INTO :N :I FROM STAFF WHERE ID = 1": "6.00",
            "ID INTO :N :I FROM STAFF WHERE DEPT IN ('A', 'C')": "-811"}
        self.program("".join("    MOVE 0 TO I N\n" + sql(f"SELECT {query}") +
                             (SHOW_CODE if seen == "-811" else SHOW_NUMBER)
                             for query, seen in queries.items()))
        self.assert_answers((tables(STAFF=ROWS, DEPT=DEPTS), {"$display": list(queries.values())}))

    def test_texts_and_dates(self):
        values = {"HIRED + 1 MONTH": "2020-02-29", "CHAR(HIRED - 31 DAYS, USA)": "12/31/2019",
                  "CURRENT DATE - 1 YEAR": "2023-02-28", "RTRIM(NAME) || DEPT": "ALDERA",
                  "LOWER(SUBSTR(NAME, 2, 3))": "lde"}
        self.program("".join(sql(f"SELECT {value} INTO :T FROM STAFF WHERE ID = 1") +
                             "    DISPLAY T\n" for value in values))
        self.assert_answers(({**tables(STAFF=ROWS), "$clock": "2024-02-29T10:00:00.00"},
                             {"$display": list(values.values())}))

    def test_a_host_variable_past_the_last_value_stays_as_it_is(self):
        self.program("    MOVE 7 TO N\n" +
                     sql("SELECT NAME INTO :T, :N FROM STAFF WHERE ID = 1") + "    DISPLAY T\n" +
                     "    IF N = 7 DISPLAY 'AS IT WAS' END-IF\n")
        self.assert_answers((tables(STAFF=ROWS), {"$display": [ROWS[0]["NAME"], "AS IT WAS"]}))

    def cursor(self, query, body):
        self.program(sql(f"DECLARE C CURSOR FOR {query}") + sql("OPEN C") +
                     "    PERFORM UNTIL SQLCODE NOT = 0\n" + sql("FETCH C INTO :T") +
                     f"    IF SQLCODE = 0\n{body}    END-IF END-PERFORM\n")

    def test_an_order_that_sql_leaves_open_decides_nothing(self):
        self.cursor("SELECT NAME FROM STAFF ORDER BY DEPT DESC", "    DISPLAY T\n")
        self.assert_answers((tables(STAFF=ROWS[1:]), {"$display": ["ELM", "CEDAR", "BIRCH"]}))
        self.assertIn("order of rows", self.answer(tables(STAFF=ROWS), status=2)["$error"])
        for one in self.generate():
            depts = [row["DEPT"] for row in one["given"]["$tables"]["STAFF"]]
            self.assertTrue(len(set(depts)) == len(depts) or one["class"] == "failure", one)

    def test_a_positioned_update_changes_the_row_of_its_cursor(self):
        self.cursor("SELECT NAME FROM STAFF WHERE DEPT = 'A' FOR UPDATE OF PAY",
                    sql("UPDATE STAFF SET PAY = PAY * 1.019 WHERE CURRENT OF C"))
        raised = [{**ROWS[0], "PAY": "101.90"}, {**ROWS[1], "PAY": "255.25"}, *ROWS[2:]]
        self.assert_answers((tables(STAFF=ROWS), tables(STAFF=raised)))


class ChangeTest(StoredDataCase):
    INSERT = sql("INSERT INTO STAFF VALUES (2, 'NEW', NULL, :N, '1.3.2021')")
    NEW = staff(2, "NEW", None, "0.00", "2021-03-01")

    def test_a_duplicate_needs_a_known_key(self):
        self.program(self.INSERT + SHOW_CODE)
        self.assert_answers((tables(STAFF=ROWS), tables(STAFF=[*ROWS, self.NEW])))
        self.program(self.INSERT + SHOW_CODE, toml='keys = { staff = "id" }')
        self.assert_answers((tables(STAFF=ROWS), {**tables(STAFF=ROWS), "$display": ["-803"]}),
                            (tables(STAFF=[]), tables(STAFF=[self.NEW])))
        duplicates = [one for one in self.generate() if one["expect"]["$display"] == ["-803"]]
        self.assertEqual({one["class"] for one in duplicates}, {"ordinary"})

    def test_only_committed_work_stays(self):
        delete = sql("DELETE FROM STAFF WHERE ID < 4")
        for ending in (sql("ROLLBACK"), "    CALL 'CEE3ABD' USING CODE-2 CODE-2\n"):
            self.program(self.INSERT + sql("COMMIT") + delete + ending,
                         STAFF + "01  CODE-2 PIC S9(9) COMP VALUE 7.")
            self.assert_answers((tables(STAFF=ROWS[2:]), tables(STAFF=[*ROWS[2:], self.NEW])))

    def test_a_deadlock_rolls_back_and_a_plain_reply_lets_the_table_answer(self):
        self.program(self.INSERT + self.INSERT)
        self.assert_answers(*[
            ({**tables(STAFF=[]), "$replies": {"SQL INSERT STAFF": [{}, {"status": code}]}},
             tables(STAFF=rows)) for code, rows in ((-911, []), (-904, [self.NEW]))])

    def test_definitions_give_defaults_identities_and_foreign_keys(self):
        self.write("ddl.jcl", """//STEP EXEC PGM=IKJEFT01 DON'T EDIT\r
create table <SCHEMA>.dept (code char(2) not null primary key) in db.ts;\r
/*\r
//SYSIN DD *\r
CREATE TABLE X.POST (NO INTEGER NOT NULL GENERATED ALWAYS AS IDENTITY, -- a comment\r
  DEPT CHAR(2), GRADE SMALLINT NOT NULL WITH DEFAULT 3, NOTE VARCHAR(9),\r
  FOREIGN KEY (DEPT) REFERENCES DEPT ON DELETE CASCADE);""")
        self.program(sql("INSERT INTO POST (DEPT) VALUES ('A')") + SHOW_CODE +
                     sql("SET :K = IDENTITY_VAL_LOCAL()") +
                     sql("DELETE FROM DEPT WHERE CODE = 'B'"),
                     "EXEC SQL INCLUDE SQLCA END-EXEC.\n01  CODE-1 PIC -(3)9.\n"
                     "01  K PIC S9(9) COMP VALUE 0.", toml='definitions = "ddl.jcl"')
        old = {"NO": 1, "DEPT": "B", "GRADE": 1, "NOTE": None}
        new = {"NO": 8, "DEPT": "A", "GRADE": 3, "NOTE": None}
        identity = {"$replies": {"SQL SET": [{"IDENTITY_VAL_LOCAL()": 8}]}}
        self.assert_answers(
            ({**tables(DEPT=[{"CODE": "A"}, {"CODE": "B"}], POST=[old]), **identity},
             tables(POST=[new], DEPT=[{"CODE": "A"}])),
            (tables(DEPT=[], POST=[]), {"$display": ["-530"]}))

    def test_what_is_not_modelled_stays_a_reply_and_is_named(self):
        self.program(sql("UPDATE STAFF SET NAME = SOUNDEX(NAME)") + self.INSERT +
                     sql("DELETE FROM DEPT"))
        self.generate()
        suite = self.read_json(SUITE)
        self.assertEqual([table["name"] for table in suite["tables"]], ["DEPT"])
        self.assertEqual([one["call"] for one in suite["scripted"]],
                         ["SQL UPDATE STAFF", "SQL INSERT STAFF"])
        self.assertIn("SOUNDEX", self.cobeq("report", "out").stdout)

    def test_bad_rows_and_keys_are_refused_with_their_place(self):
        self.program(self.INSERT, toml='keys = { STAFF = "ID" }')
        for row, words in (({"NAME": None}, "STAFF[1].NAME is null"), ({"ID": 1}, "same key"),
                           ({"HIRED": "2021-02-29"}, "must be a date"), ({"PAYS": 1}, "PAY?")):
            self.assertIn(words, self.answer(tables(STAFF=[ROWS[0], row]), status=2)["$error"])
        self.program(self.INSERT, toml='keys = { STAFF = "NUMBER" }')
        self.assertIn("cobeq.toml:4", self.cobeq("rules", status=2).stderr)


class GenerateTest(StoredDataCase):
    DATA = STAFF + ("LINKAGE SECTION.\n01  L.\n"
                    "  05 D PIC XX.\n  05 FLOOR PIC 9(3).\n  05 R PIC X(6).")

    def test_rows_show_each_side_of_each_test(self):
        """Another version with any one relation changed fails the ordinary fixtures."""
        def version(dept="=", pay=">="):
            return sql(f"UPDATE STAFF SET NAME = :R WHERE DEPT {dept} :D AND PAY {pay} :FLOOR")

        self.program(version(), self.DATA, using="USING L")
        self.generate()
        original = self.text
        for changed in ({"dept": ">="}, {"dept": "<="}, {"pay": ">"}, {"pay": "="},
                        {"pay": "+ 0.01 >="}, {"pay": "+ 0.01 >"}):
            self.write("other/SAMPLE.cbl", original.replace(
                *("".join(f"       {line}\n" for line in text.splitlines())
                  for text in (version(), version(**changed)))))
            self.cobeq("run", "out", "--cobol", "other/SAMPLE.cbl", "--class", "ordinary",
                       "--no-causes", status=0 if changed == {"pay": "+ 0.01 >"} else 1)

    def test_an_update_finds_the_row_that_a_select_has_found(self):
        self.program(sql("SELECT NAME INTO :T FROM STAFF WHERE DEPT = :D") +
                     "    IF SQLCODE = 0\n" + sql("UPDATE STAFF SET NAME = :R WHERE DEPT = :D") +
                     SHOW_CODE + "    END-IF\n", self.DATA, using="USING L")
        seen = {line for one in self.generate() for line in one["expect"]["$display"]}
        self.assertEqual(seen, {"0", "-904"})
