#include <gtest/gtest.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/process.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq {
namespace {

namespace fs = std::filesystem;
using Kind = ProcessEnd::Kind;
using Reply = LineProcess::Reply;

constexpr TimeLimit ample{60000};
constexpr TimeLimit brief{50};

ProcessSpec shell(std::string script) { return {{"/bin/sh", "-c", std::move(script)}}; }

TEST(Text, HexAndHashes) {
  EXPECT_EQ(toHex(std::string("\0\xF1z", 3)), "00f17a");
  EXPECT_EQ(fromHex("00F17a"), std::string("\0\xF1z", 3));
  for (const char* bad : {"0", "0g", "-1", " 1"}) EXPECT_FALSE(fromHex(bad)) << bad;
  // The example of FIPS 180-2.
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Text, CaseBlanksAndEncodings) {
  EXPECT_EQ(upperCase("ws-café"), "WS-CAFé");
  EXPECT_EQ(trim("\t a b \r\n"), "a b");
  EXPECT_EQ(trimTrailingSpaces(" a\t  "), " a\t");
  EXPECT_EQ(convertEncoding("\xC1\x40\xF1", "IBM037", "UTF-8"), "A 1");
  EXPECT_FALSE(convertEncoding("\xFF", "UTF-8", "IBM037"));
  EXPECT_FALSE(convertEncoding("a", "no-such-encoding", "UTF-8"));
}

TEST(Text, PartsWordsAndIntegers) {
  using Parts = std::vector<std::string>;
  EXPECT_EQ(split("a, , b, ", ", "), (Parts{"a", "", "b", ""}));
  EXPECT_EQ(split("", ","), Parts{""});
  EXPECT_EQ(splitWords(" a,, b", ", "), (Parts{"a", "b"}));
  for (const char* word : {"A", "BB", "C"}) EXPECT_TRUE(isOneOf(word, "A BB C")) << word;
  for (const char* word : {"B", ""}) EXPECT_FALSE(isOneOf(word, "A BB C")) << word;
  std::string text = "a'b''";
  replaceAll(text, "'", "''");
  EXPECT_EQ(text, "a''b''''");
  EXPECT_EQ(parseInteger<int>("-12"), -12);
  for (const char* bad : {"", "1x", "-1", "256"}) EXPECT_FALSE(parseInteger<uint8_t>(bad)) << bad;
}

TEST(Text, SuggestsOnlyANameThatIsNear) {
  const std::vector<std::string> names{"WS-FEE", "WS-AVG-BAL", "WS-AVG-BAL-2"};
  EXPECT_EQ(nearestName("ws-avg-bl", names), "WS-AVG-BAL");
  EXPECT_FALSE(nearestName("CUSTOMER", names));
}

TEST(Diagnostics, ShowThePlaceTheLineTheCopyAndTheAdvice) {
  EXPECT_EQ(render({Severity::Error, {"A.cpy", 3, 6}, "bad", "mend it", "MOVE X", {{"B.cbl", 9}}}),
            "A.cpy:3:6: error: bad\n  | MOVE X\n  |      ^\n"
            "  brought in by the COPY at B.cbl:9\n  help: mend it\n");
}

TEST(Files, AreReplacedWholeOrNotAtAll) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "new" / "file";
  writeFile(path, "a longer text");
  writeFile(path, std::string("b\0\r\n", 4));
  EXPECT_EQ(readFile(path), std::string("b\0\r\n", 4));
  EXPECT_THROW(writeFile(path.parent_path(), "onto a folder"), InputError);
  EXPECT_EQ(std::distance(fs::recursive_directory_iterator(folder.path()), {}), 2);
  EXPECT_THROW(readFile(path, 3), InputError);
  EXPECT_THROW(readFile(folder.path()), InputError);
  EXPECT_THROW(readFile(folder.path() / "missing"), InputError);
}

TEST(Parallel, DoesEachPieceOnceAndRethrowsTheFirstFailure) {
  std::atomic<size_t> sum = 0;
  parallelFor(100, 4, [&](size_t index, size_t /*worker*/) { sum += index; });
  EXPECT_EQ(sum, 4950U);
  try {
    parallelFor(100, 4, [](size_t index, size_t /*worker*/) {
      if (index >= 7) throw std::runtime_error(std::to_string(index));
    });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "7");
  }
}

TEST(Process, GetsItsArgumentsFolderAndEnvironment) {
  const ScratchFolder folder;
  writeFile(folder.path() / "here", "here");
  const ProcessResult result =
      runProcess({{"sh", "-c", R"(cat here; echo "$1 $HOME" >&2; exit 3)", "sh", "a 'b' $c"},
                  folder.path(),
                  {{"HOME", "elsewhere"}}},
                 ample);
  EXPECT_EQ(result.output, "here");
  EXPECT_EQ(result.errors, "a 'b' $c elsewhere\n");
  EXPECT_EQ(describe(result.end), "exited with status 3");
}

TEST(Process, SaysHowItEnded) {
  const ProcessEnd missing = runProcess({{"cobeq-no-such-program"}}, ample).end;
  EXPECT_EQ(missing.kind, Kind::NotStarted);
  EXPECT_EQ(missing.code, ENOENT);
  const ProcessEnd killed = runProcess(shell("kill -s TERM $$"), ample).end;
  EXPECT_EQ(killed.kind, Kind::Signalled);
  EXPECT_EQ(killed.code, SIGTERM);
  EXPECT_EQ(runProcess(shell("sleep 600"), brief).end.kind, Kind::TimedOut);
}

TEST(Process, MovesMoreThanAPipeHoldsInEveryDirection) {
  const std::string input(1 << 20, 'x');
  const ProcessResult echoed = runProcess(shell("head -c 300000 /dev/zero >&2; cat"), ample, input);
  EXPECT_TRUE(echoed.output == input);
  EXPECT_EQ(echoed.errors.size(), 300000U);
  EXPECT_TRUE(runProcess(shell("exit 0"), ample, input).end.succeeded());
}

TEST(Process, LeavesNothingOfItsGroupBehind) {
  // The reader sees the end of the named pipe only when the process that holds it is gone.
  const ScratchFolder folder;
  ASSERT_TRUE(runProcess({{"mkfifo", "held"}, folder.path()}, ample).end.succeeded());
  LineProcess reader({{"cat", "held"}, folder.path()});
  EXPECT_TRUE(
      runProcess({{"sh", "-c", "exec 3>held; sleep 600 &"}, folder.path()}, ample).end.succeeded());
  EXPECT_EQ(reader.receive(ample).kind, Reply::Kind::Closed);
}

TEST(LineProcess, AnswersLineByLine) {
  LineProcess cat(ProcessSpec{{"cat"}});
  EXPECT_EQ(cat.receive(brief).kind, Reply::Kind::TimedOut);
  const std::string longLine(500000, 'x');
  cat.send(longLine);
  cat.send("");
  cat.send("last");
  EXPECT_TRUE(cat.receive(ample).line == longLine);
  EXPECT_EQ(cat.receive(ample).line, "");
  EXPECT_EQ(cat.receive(ample).line, "last");
  EXPECT_TRUE(cat.finish(ample).succeeded());
  EXPECT_TRUE(cat.hasRead());
}

TEST(LineProcess, SurvivesAChildThatHasGone) {
  LineProcess child(shell("printf unended; echo why >&2; exit 4"));
  EXPECT_EQ(child.receive(ample).line, "unended");
  child.send("anyone?");
  EXPECT_EQ(child.receive(ample).kind, Reply::Kind::Closed);
  EXPECT_EQ(child.finish(ample).code, 4);
  EXPECT_EQ(child.takeErrors(), "why\n");
  EXPECT_FALSE(child.hasRead());
}

TEST(LineProcess, RefusesAnEndlessLine) {
  LineProcess child(ProcessSpec{{"cat", "/dev/zero"}});
  EXPECT_EQ(child.receive(ample).kind, Reply::Kind::TooLong);
}

}  // namespace
}  // namespace cobeq
