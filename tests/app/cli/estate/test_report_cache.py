"""A report from the cache is the one that the files give."""
import shutil

from estate_support import RATE, EstateTest, helper

WRONG = """sed -u 's/.*/{"RESULT": 1}/'"""
USER = "out/fixtures/USER.fixtures.json"


class ReportCacheTest(EstateTest):
    def setUp(self):
        super().setUp()
        self.add("PLAIN")
        self.add("USER", "MOVE RATE TO RESULT", "IF AMOUNT > 5 CALL 'HELPER' USING RESULT END-IF",
                 data=["COPY RATE."])
        self.write("lib/RATE.cpy", RATE.format(3))
        self.write("cobeq.toml", 'copybooks = ["shelf"]\n')
        (self.folder / "shelf").symlink_to("lib")
        self.generate()
        self.last = self.cobeq("report", "out").stdout

    def records(self):
        return {path.name: path.stat().st_ino
                for path in (self.folder / "out/.cobeq-cache").glob("*.report-*")}

    def assert_changed(self, status=0):
        cached = self.cobeq("report", "out", status=status)
        fresh = self.cobeq("report", "out", "--no-cache", status=status)
        self.assertEqual((cached.stdout, cached.stderr), (fresh.stdout, fresh.stderr))
        self.assertNotEqual(cached.stdout, self.last)
        self.last = cached.stdout

    def test_each_format_is_recalled_as_it_was_written(self):
        self.cobeq("amend", USER, "R1", "--when", "AMOUNT > 6", "--reason", "A new limit",
                   "--reviewer", "Product owner")
        self.cobeq("run", "out", "--command", WRONG, "--build", "7", status=1)
        for options in (["--format=html"], [], ["--format=csv"], ["--format=json"], ["--json"],
                        ["-o", "all.html", "--pages"]):
            with self.subTest(options):
                def report():
                    shutil.rmtree(self.folder / "all-pages", ignore_errors=True)
                    printed = self.cobeq("report", "out", *options, status=1).stdout
                    pages = sorted(self.folder.rglob("*.html"))
                    return printed, [path.read_text() for path in pages]
                first = report()
                records = self.records()
                self.assertEqual(report(), first)
                self.assertEqual(self.records(), records)
        self.assertEqual(len(self.records()), 10)

    def test_no_cache_reads_every_suite_again(self):
        records = self.records()
        self.cobeq("report", "out", "--no-cache")
        self.assertEqual([self.records()[name] != was for name, was in records.items()], [True] * 2)

    def test_results_count_as_they_come_and_go(self):
        self.cobeq("mutate", USER)
        self.assert_changed()
        self.cobeq("run", USER, "--command", WRONG, status=1)
        self.assert_changed(status=1)
        (self.folder / "out/results/USER.run.json").unlink()
        self.assert_changed()

    def test_the_suite_the_inventory_and_the_ledger_count(self):
        inventory = self.folder / "out/rules/USER.rules.json"
        sound = inventory.read_text()
        inventory.write_text(sound.replace("AMOUNT > 5", "AMOUNT > 4"))
        self.assert_changed(status=1)
        inventory.write_text(sound)
        self.assert_changed()
        self.write("out/ledger/USER.ledger", "no entry\n")
        self.assert_changed(status=2)
        self.write("out/fixtures/PLAIN.fixtures.json", "{")
        self.cobeq("report", "out", status=2)

    def test_sources_count_when_they_change_turn_up_or_go(self):
        for name, text in (("src/RATE.cpy", RATE.format(4)), ("lib/HELPER.cbl", helper(8))):
            new = self.write(name, text)
            self.assert_changed()
            new.unlink()
            self.assert_changed()
        self.write("lib/RATE.cpy", RATE.format(4))
        self.assert_changed()
        (self.folder / "lib/RATE.cpy").unlink()
        self.assert_changed()

    def test_a_link_counts_where_it_leads(self):
        self.write("newer/RATE.cpy", RATE.format(4))
        (self.folder / "shelf").unlink()
        (self.folder / "shelf").symlink_to("newer")
        self.assert_changed()

    def test_a_folder_of_sources_may_become_a_link(self):
        (self.folder / "src").rename(self.folder / "v1")
        shutil.copytree(self.folder / "v1", self.folder / "v2")
        self.write("v2/PLAIN.cbl", helper(1))
        (self.folder / "src").symlink_to("v1")
        self.cobeq("report", "out", "--no-cache")
        (self.folder / "src").unlink()
        (self.folder / "src").symlink_to("v2")
        self.assert_changed()

    def test_the_configuration_counts(self):
        self.write("cobeq.toml", "no configuration\n")
        self.assert_changed()

    def test_a_damaged_record_is_not_believed(self):
        for record in (self.folder / "out/.cobeq-cache").glob("*.report-*"):
            record.write_text(record.read_text().replace("untested", "equal   "))
        self.assertEqual(self.cobeq("report", "out").stdout, self.last)

    def test_a_report_makes_no_cache(self):
        shutil.rmtree(self.folder / "out/.cobeq-cache")
        self.assertEqual(self.cobeq("report", "out").stdout, self.last)
        self.assertFalse((self.folder / "out/.cobeq-cache").exists())
