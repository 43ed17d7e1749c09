// Puts a kit's files together, with what it leaves out.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "zos/cards.hpp"
#include "zos/clock.hpp"
#include "zos/deck.hpp"
#include "zos/jobs.hpp"

namespace cobeq::harness::zos {
namespace {

void addRemark(std::vector<Remark>& remarks, const std::string& text, const std::string& fixture) {
  if (text.empty()) return;
  auto remark = std::ranges::find(remarks, text, &Remark::text);
  if (remark == remarks.end()) remark = remarks.insert(remark, {text});
  if (remark->fixtures.empty() || remark->fixtures.back() != fixture) {
    remark->fixtures.push_back(fixture);
  }
}

void survey(Kit& kit, const Bench& bench) {
  std::set<std::string> masked;
  for (const Case& one : bench.cases) {
    const std::string& id = one.id;
    addRemark(kit.skipped, one.refusal, id);
    if (!one.refusal.empty()) continue;
    ++kit.staged;
    for (const BlindSpot& spot : blindSpotsOf(bench, one)) {
      addRemark(kit.caveats, spot.text + (spot.isEssential ? ", so it cannot pass" : ""), id);
    }
    if (!bench.decision.interface.readsClock) continue;
    const ClockForecast clock = forecast(bench, one);
    for (const std::string& key : clock.moved) masked.insert(withoutIndexes(key));
    if (clock.pathCanChange) {
      addRemark(kit.caveats, "it is skipped if the day of the run takes it on another path", id);
    }
  }
  kit.masked.assign(masked.begin(), masked.end());
}

/// For an indented block of Markdown, in which nothing is markup.
std::string asBlockLine(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

std::string remarksSection(const Kit& kit) {
  std::string text;
  const auto section = [&](std::string_view title, const std::vector<Remark>& remarks) {
    if (!remarks.empty()) text += fmt::format("\n## {}\n\n", title);
    for (const Remark& remark : remarks) text += "    " + asBlockLine(describe(remark)) + "\n";
  };
  section("Fixtures that are skipped", kit.skipped);
  section("What is not compared", kit.caveats);
  if (!kit.masked.empty()) text += "\n## Masked, since they come from the clock\n\n";
  for (const std::string& key : kit.masked) text += "    " + asBlockLine(key) + "\n";
  return text;
}

std::string readmeOf(const Bench& bench, const Kit& kit, const Schedule& schedule,
                     size_t fixtureBytes) {
  const char* calling =
      bench.decision.first
          ? "The driver calls CQTARGET, which is your program's text after COPY and REPLACE, with "
            "an entry\nthat performs the paragraph."
          : "The driver calls your existing load module, which must be built from the source that "
            "the suite\nwas generated from.";
  return filled(
      bench.subject.isRehearsal() ? "practice.md" : "instructions.md",
      {{"staged", std::to_string(kit.staged)},
       {"total", std::to_string(bench.cases.size())},
       {"decision", asBlockLine(bench.suite.decision)},
       {"calling", calling},
       {"qualifier", qualifierOf(bench)},
       {"cylinders", std::to_string(cylindersFor(fixtureBytes))},
       {"submissions",
        schedule.submissions == 1 ? "" : fmt::format(", {} times in turn", schedule.submissions)},
       {"remarks", remarksSection(kit)}});
}

}  // namespace

Kit assemble(const Subject& subject) {
  const Bench bench(subject);
  Kit kit;
  survey(kit, bench);
  if (kit.staged == 0) return kit;
  const std::vector<Member> members = membersOf(bench);
  const Schedule schedule = scheduleOf(bench);
  kit.files.push_back({"FIXTURES.bin", fixturesFileOf(bench)});
  const size_t fixtureBytes = kit.files.back().content.size();
  kit.files.push_back({"README.md", readmeOf(bench, kit, schedule, fixtureBytes)});
  for (const Member& member : members) kit.files.push_back({member.name + ".cbl", member.source});
  if (subject.isRehearsal()) {
    kit.files.push_back({"rehearse.sh", rehearsalOf(bench, members, schedule)});
  } else {
    kit.files.push_back({"SETUP.jcl", setupJobOf(bench, members, fixtureBytes)});
    kit.files.push_back({"RUN.jcl", runJobOf(bench, schedule)});
  }
  return kit;
}

std::vector<Remark> remarksOn(const std::vector<formats::FixtureResult>& results,
                              formats::Status status) {
  std::vector<Remark> remarks;
  for (const formats::FixtureResult& result : results) {
    if (result.status != status) continue;
    for (const std::string& part : split(result.cause, "; ")) addRemark(remarks, part, result.id);
  }
  return remarks;
}

std::string describe(const Remark& remark) {
  constexpr size_t mostNamed = 5;
  const size_t count = remark.fixtures.size();
  return fmt::format("{} ({}{}): {}", counted(count, "fixture"),
                     join(std::span(remark.fixtures).first(std::min(count, mostNamed)), ", "),
                     count > mostNamed ? ", ..." : "", remark.text);
}

}  // namespace cobeq::harness::zos
