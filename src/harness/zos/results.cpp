#include "zos/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "zos/cards.hpp"

namespace cobeq::harness::zos {
namespace {

constexpr const char* fetchAgain = "fetch the RESULTS data set again, in binary mode";

/// The cards' own words are the same in every EBCDIC page.
storage::CodePage cardPage(bool isEbcdic) {
  return (isEbcdic ? storage::ibmDialect() : storage::gnuCobolDialect()).codePage;
}

std::string headerId(const Results& results, HeaderId id) {
  const size_t ids = cardSize - blockSize + signature.size() + probe.size();
  return cardPage(results.isEbcdic)
      .decode(results.bytes.substr(ids + idSize * static_cast<size_t>(id), idSize));
}

[[noreturn]] void refuseResults(const Results& results, std::string message, std::string advice) {
  throw InputError({results.path.string()}, std::move(message), std::move(advice));
}

/// Leaves `isEbcdic` set.
void checkStart(Results& results) {
  constexpr size_t dataAt = cardSize - blockSize;
  const std::string& bytes = results.bytes;
  if (bytes.empty()) refuseResults(results, "this file is empty", fetchAgain);
  size_t at = std::string::npos;
  for (const bool isEbcdic : {false, true}) {
    const storage::Bytes word = cardPage(isEbcdic).encode(signature).value_or("");
    if (const size_t found = bytes.substr(0, cardSize).find(word); found < at) {
      at = found;
      results.isEbcdic = isEbcdic;
    }
  }
  if (at == std::string::npos) {
    refuseResults(results, "this is not a file of results from a mainframe kit",
                  "name the RESULTS data set of the kit's RUN job, fetched in binary mode");
  }
  const bool isCut = bytes.size() < at + signature.size() + probe.size();
  if (!isCut && bytes.compare(at + signature.size(), probe.size(), probe) != 0) {
    refuseResults(results, "this file was transferred in text mode, which has changed its bytes",
                  fetchAgain);
  }
  if (at != dataAt) {
    refuseResults(results, "the transfer has put bytes, such as a length, before each record",
                  std::string(fetchAgain) + " and without RDW");
  }
}

void checkEnd(const Results& results) {
  const storage::CodePage page = cardPage(results.isEbcdic);
  const storage::ByteView bytes = results.bytes;
  const auto cardAt = [&](size_t offset) {
    return offset < bytes.size() ? cardOf(bytes.substr(offset), page) : std::nullopt;
  };
  if (!cardAt(cardSize) && (cardAt(cardSize + 1) || cardAt(cardSize + 2))) {
    refuseResults(results, "this file was transferred in text mode, which has added line ends",
                  fetchAgain);
  }
  if (bytes.size() % cardSize != 0) {
    refuseResults(results,
                  fmt::format("this file is cut short: its {} bytes end within a record of {}",
                              bytes.size(), cardSize),
                  fetchAgain);
  }
  const std::optional<Card> last = cardAt(bytes.size() - cardSize);
  if (last && last->kind == 'Z' && last->position == 0) {
    refuseResults(results, "these are the kit's fixtures, not its results",
                  "run the kit as its README.md says");
  }
  if (!last || last->kind != 'Z') {
    refuseResults(results, "this file is cut short: it lacks the record that ends the results",
                  std::string(fetchAgain) + "; if the RUN job did not reach its step COLLECT, " +
                      "submit it again first");
  }
  if (last->position != bytes.size() / cardSize) {
    refuseResults(results,
                  fmt::format("this file has {} records, and the driver wrote {}",
                              bytes.size() / cardSize, last->position),
                  fetchAgain);
  }
}

class ResultsReader {
 public:
  ResultsReader(const Bench& bench, const Results& results) : bench_(bench), results_(results) {}

  std::vector<Witness> read() {
    const storage::ByteView bytes = results_.bytes;
    for (number_ = 3; number_ * cardSize <= bytes.size(); ++number_) {
      const std::optional<Card> card =
          cardOf(bytes.substr((number_ - 1) * cardSize), bench_.codePage);
      if (!card || !(isOpen_ ? takeWithin(*card) : takeBetween(*card))) damaged();
    }
    // The job's last steps finish a fixture, unless they too have failed.
    if (isOpen_) witnesses_.back().fault = "the job ended before it was finished";
    return std::move(witnesses_);
  }

 private:
  [[noreturn]] void damaged() const {
    refuseResults(results_,
                  fmt::format("record {}{} is damaged", number_,
                              isOpen_ ? ", of fixture " + witnesses_.back().id + "," : ""),
                  fetchAgain);
  }

  std::string textOf(storage::ByteView bytes) const {
    return std::string(trimTrailingSpaces(bench_.codePage.decode(bytes)));
  }

  bool takeBetween(const Card& card) {
    switch (card.kind) {
      case 'B':
        witnesses_.push_back({.id = textOf(card.data)});
        isOpen_ = true;
        return card.position == witnesses_.size();
      case 'D':
        pending_ += card.data;
        return true;
      case 'L':
        pending_ += card.data;
        if (pending_.size() != logLineSize + 1) return false;
        takeLine(textOf(std::exchange(pending_, {}).substr(1)));
        return true;
      default:
        return card.kind == 'X' || card.kind == 'Z';
    }
  }

  void takeLine(std::string line) {
    static const std::regex begin("COBEQ BEGIN ([0-9]{9})");
    std::smatch match;
    if (std::regex_match(line, match, begin)) {
      const size_t number = std::stoul(match[1]);
      // The program may display such a line itself, but only the driver's come in turn.
      if (number > lastLogged_ && number <= witnesses_.size()) {
        witnesses_[number - 1].log.emplace();
        logged_ = lastLogged_ = number;
        return;
      }
    }
    if (line == "COBEQ END" || line == "COBEQ STEP") logged_ = 0;
    if (logged_ == 0) return;
    if (auto& log = witnesses_[logged_ - 1].log) log->push_back(std::move(line));
  }

  bool takeStamp(const Card& card, Witness& witness) const {
    constexpr std::string_view hexadecimalOne{"\x41\x10\x00\x00", 4};
    constexpr char ebcdicA = '\xC1';
    static const std::regex stamp("A([0-9]{16}.{5})([-+][0-9]{9})");
    const std::string text = textOf(storage::ByteView(card.data).substr(4));
    std::smatch match;
    if (!std::regex_match(text, match, stamp)) return false;
    (card.kind == 'T' ? witness.started : witness.ended) = match[1];
    if (card.kind == 'Y') witness.returnCode = std::stoll(match[2]);
    if (card.kind == 'T') {
      witness.isFromMainframe = card.data.starts_with(hexadecimalOne) && card.data[4] == ebcdicA;
    }
    return true;
  }

  bool takeBlock(const Card& card, Witness& witness) const {
    if (card.position == 0 || card.position > bench_.plan.imageSize / blockSize) return false;
    Block& block = witness.blocks[card.position - 1];
    storage::Bytes& bytes = card.kind == 'V' ? block.before : block.after;
    const bool isInTurn = bytes.empty() && (card.kind == 'V' || !block.before.empty());
    bytes = card.data;
    return isInTurn;
  }

  bool finish(Witness& witness) {
    if (witness.fault.empty() && witness.started.empty()) {
      witness.fault = "its step ended while the driver staged it, or in an earlier call";
    }
    const bool isWhole = pending_.empty() && !witness.ended.empty() &&
                         std::ranges::none_of(witness.blocks, [](const auto& block) {
                           return block.second.after.empty();
                         });
    pending_.clear();
    isOpen_ = !isWhole && witness.fault.empty();
    return !isOpen_;
  }

  bool takeWithin(const Card& card) {
    Witness& witness = witnesses_.back();
    if (card.kind == 'D' || card.kind == 'L' || card.kind == 'Z') return takeBetween(card);
    if (card.kind == 'R') {
      if (card.slot == 0 || card.slot > bench_.plan.dataSets.size()) return false;
      witness.files[card.slot - 1].push_back(
          {.bytes = std::exchange(pending_, {}) + card.data, .number = card.position});
      return true;
    }
    if (card.data.size() != blockSize) return false;
    switch (card.kind) {
      case 'K':
        witness.hash = textOf(card.data);
        return true;
      case 'T':
      case 'Y':
      case 'U':
        return takeStamp(card, witness);
      case 'V':
      case 'A':
        return takeBlock(card, witness);
      case 'X':
        witness.notes.push_back(textOf(card.data));
        return true;
      case 'F':
        witness.fault = lowerCase(textOf(card.data));
        return true;
      case 'E':
        return finish(witness);
      default:
        return false;
    }
  }

  const Bench& bench_;
  const Results& results_;
  std::vector<Witness> witnesses_;
  size_t number_ = 0;
  bool isOpen_ = false;  ///< The last witness has not come to its end.
  storage::Bytes pending_;
  size_t logged_ = 0;  ///< The witness whose lines these are, from 1.
  size_t lastLogged_ = 0;
};

}  // namespace

Results readResults(const std::filesystem::path& path) {
  Results results{path, readFile(path)};
  checkStart(results);
  checkEnd(results);
  const storage::CodePage page = cardPage(results.isEbcdic);
  const std::optional<Card> header = cardOf(results.bytes, page);
  const std::optional<Card> name = cardOf(results.bytes.substr(cardSize, cardSize), page);
  if (!header || header->kind != 'H' || !name || name->kind != 'N') {
    refuseResults(results, "the first records are damaged", fetchAgain);
  }
  if (header->slot != cardVersion) {
    refuseResults(results, "these results are of a kit from another release of cobeq",
                  "read them with that release");
  }
  results.decision = page.decode(name->data);
  return results;
}

bool belongsTo(const Results& results, const formats::Suite& suite) {
  return headerId(results, HeaderId::Decision) == decisionIdOf(suite);
}

std::vector<Witness> witnessesOf(const Bench& bench, const Results& results) {
  const formats::Suite& suite = bench.suite;
  const auto refuseAsOlder = [&](std::string_view why) {
    refuseResults(
        results,
        fmt::format("these are the results of an older suite of {}: {}", suite.decision, why),
        "export the kit again and run it, or name the suite that it was exported from");
  };
  if (headerId(results, HeaderId::Source) != sourceIdOf(suite)) {
    refuseAsOlder("its source or compiler options were not the same");
  }
  if (headerId(results, HeaderId::Plan) != upperCase(bench.plan.id.substr(0, idSize))) {
    refuseAsOlder("its records or files were not the same");
  }
  std::vector<Witness> witnesses = ResultsReader(bench, results).read();
  std::set<std::string_view> hashes;
  for (const Case& one : bench.cases) hashes.insert(one.hash);
  const auto isCurrent = [&](const Witness& witness) { return hashes.contains(witness.hash); };
  const auto stranger = std::ranges::find_if_not(witnesses, isCurrent);
  if (stranger != witnesses.end() && headerId(results, HeaderId::Kit) == kitIdOf(bench)) {
    refuseResults(results, fmt::format("the hash of fixture {} is damaged", stranger->id),
                  fetchAgain);
  }
  if (!witnesses.empty() && std::ranges::none_of(witnesses, isCurrent)) {
    refuseAsOlder("none of its fixtures is in this one");
  }
  return witnesses;
}

}  // namespace cobeq::harness::zos
