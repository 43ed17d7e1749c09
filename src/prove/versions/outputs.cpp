#include "versions/outputs.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::prove::versions {
namespace {

using solver::Verdict;

class Comparer {
 public:
  Comparer(std::array<Side*, 2> sides, const std::array<std::optional<State>, 2>& ends,
           const Inputs& inputs, VersionsProof& proof)
      : sides_(sides), ends_(ends), r_(sides[0]->r), f_(r_.f), inputs_(inputs), proof_(proof) {}

  Stake stake = Stake::Shortcut;

  std::optional<Obstacle> compare(const std::string& key) {
    pairs_.clear();
    if (key == "$abend") return compareEndings();
    if (key.starts_with('$') && key != "$returnCode")
      return refute(channelsDiffer(key), Obstacle::Kind::Differs);
    if (!ends_[0] || !ends_[1]) return std::nullopt;
    std::array<analysis::Field, 2> fields;
    for (size_t at = 0; at < fields.size(); ++at) {
      const program::Program& program = sides_.at(at)->program;
      const program::Place& code = program.places[program.mainUnit().returnCode];
      const auto field = key == "$returnCode" ? analysis::Field{.region = code.region,
                                                                .offset = code.offset,
                                                                .size = code.size,
                                                                .format = code.format}
                                              : fieldNamed(sides_.at(at)->decision, key);
      if (!field) return Obstacle{Obstacle::Kind::Interface, sides_.at(at)->version, {}, key};
      fields.at(at) = *field;
    }
    const FormulaId differs = fieldsDiffer(fields);
    if (!differs) return Obstacle{Obstacle::Kind::Interface, Version::New, {}, key};
    return refute(differs, Obstacle::Kind::Differs, f_.negation(sides_[0]->endings.hasAbended));
  }

 private:
  FormulaId differ(FormulaId a, FormulaId b) {
    if (a != b) pairs_.emplace_back(a, b);
    return f_.negation(f_.equal(a, b));
  }

  std::optional<Obstacle> refute(FormulaId truth, Obstacle::Kind kind,
                                 FormulaId given = Formulas::always) {
    const solver::Finding finding = r_.check({given, truth}, stake, pairs_);
    if (finding.verdict == Verdict::Unsat) return std::nullopt;
    if (finding.sample == nullptr) return Obstacle{Obstacle::Kind::Limit};
    formats::Object suspect = inputs_.givenOf(*finding.sample);
    if (std::ranges::count(proof_.suspects, suspect) == 0)
      proof_.suspects.push_back(std::move(suspect));
    return Obstacle{kind};
  }

  std::optional<Obstacle> compareEndings() {
    const Endings& older = sides_[0]->endings;
    const Endings& newer = sides_[1]->endings;
    for (const auto& [truth, at] : newer.undefined) {
      if (std::optional<Obstacle> obstacle = refute(truth, Obstacle::Kind::Ending)) {
        obstacle->at = at;
        return obstacle;
      }
    }
    if (auto obstacle = refute(differ(older.hasAbended, newer.hasAbended), Obstacle::Kind::Ending))
      return obstacle;
    pairs_.clear();
    return refute(differ(older.code, newer.code), Obstacle::Kind::Differs, older.hasAbended);
  }

  /// What was sent before an abend counts too.
  FormulaId channelsDiffer(const std::string& key) {
    std::vector<FormulaId> any;
    for (const auto& [name, channel] : sides_[0]->common.channels.all()) {
      if (channel.key != key) continue;
      const Endings& older = sides_[0]->endings;
      const Endings& newer = sides_[1]->endings;
      const size_t at = channel.contents;
      if (ends_[0] && ends_[1])
        any.push_back(f_.both(f_.negation(older.hasAbended),
                              differ(ends_[0]->registers[at], ends_[1]->registers[at])));
      if (!older.registers.empty() && !newer.registers.empty())
        any.push_back(f_.both(older.hasAbended, differ(older.registers[at], newer.registers[at])));
    }
    return f_.any(any);
  }

  /// None if their types differ too much.
  FormulaId fieldsDiffer(const std::array<analysis::Field, 2>& fields) {
    std::array<Bytes, 2> bytes;
    std::array<Numeral, 2> numerals;
    for (size_t at = 0; at < fields.size(); ++at) {
      const Side& side = *sides_.at(at);
      bytes.at(at) = ends_.at(at)->storage.read(addressOf(side, fields.at(at)), fields.at(at).size);
      numerals.at(at) = {&side.program.formats[fields.at(at).format], &side.program.dialect()};
    }
    const storage::Format& a = *numerals[0].format;
    const storage::Format& b = *numerals[1].format;
    const bool areAlike = signatureOf(a) == signatureOf(b) && bytes[0].size() == bytes[1].size();
    const bool areNumbers =
        a.isNumeric() && b.isNumeric() && a.size == bytes[0].size() && b.size == bytes[1].size();
    const auto isText = [](const storage::Format& it) {
      return it.category <= storage::Category::AlphanumericEdited;
    };
    const auto bytesDiffer = [&] {
      std::vector<FormulaId> any;
      const FormulaId space = Formulas::ofByte(numerals[0].dialect->codePage.of(' '));
      for (size_t at = 0; at < std::max(bytes[0].size(), bytes[1].size()); ++at)
        any.push_back(differ(at < bytes[0].size() ? bytes[0][at] : space,
                             at < bytes[1].size() ? bytes[1][at] : space));
      return f_.any(any);
    };
    if (areAlike && bytes[0] == bytes[1]) return Formulas::never;
    if (!areNumbers) return areAlike || (isText(a) && isText(b)) ? bytesDiffer() : FormulaId();
    if (a.scale != b.scale) return {};
    const Decoded one = r_.numbers.decode(numerals[0], bytes[0]);
    const Decoded other = r_.numbers.decode(numerals[1], bytes[1]);
    const FormulaId areRegular = f_.both(one.isRegular, other.isRegular);
    const FormulaId valuesDiffer = differ(one.units, other.units);
    if (areRegular == Formulas::always) return valuesDiffer;
    return f_.choose(areRegular, valuesDiffer, areAlike ? bytesDiffer() : Formulas::always);
  }

  std::array<Side*, 2> sides_;
  const std::array<std::optional<State>, 2>& ends_;
  Reasoner& r_;
  Formulas& f_;
  const Inputs& inputs_;
  VersionsProof& proof_;
  std::vector<std::pair<FormulaId, FormulaId>> pairs_;
};

}  // namespace

std::vector<ComparedOutput> outputsOf(const analysis::Decision& older,
                                      const analysis::Decision& newer) {
  std::vector<ComparedOutput> outputs{{"$abend"}};
  std::set<std::string> listed{""};
  const auto add = [&](const std::string& key) {
    if (listed.insert(key).second) outputs.push_back({key});
  };
  for (const analysis::Decision* decision : {&older, &newer}) {
    for (const analysis::Field& field : decision->interface.outputs) add(field.key);
  }
  if (older.interface.setsReturnCode || newer.interface.setsReturnCode) add("$returnCode");
  const Channels channels(older, newer);
  for (const auto& [name, channel] : channels.all()) add(channel.key);
  return outputs;
}

void compareOutputs(std::array<Side*, 2> sides, const std::array<std::optional<State>, 2>& ends,
                    const Inputs& inputs, VersionsProof& proof) {
  Comparer comparer(sides, ends, inputs, proof);
  std::vector<ComparedOutput*> hard;
  for (ComparedOutput& output : proof.outputs) {
    if (output.obstacle) continue;
    output.obstacle = comparer.compare(output.key);
    if (output.obstacle && output.obstacle->kind == Obstacle::Kind::Limit)
      hard.push_back(&output);
    else if (output.obstacle)
      sides[0]->r.resign();
  }
  comparer.stake = Stake::Verdict;
  for (ComparedOutput* output : hard) output->obstacle = comparer.compare(output->key);
  // Where one version has stopped, nothing that the other goes on to do is the same.
  const std::optional<Obstacle> ending = proof.outputs.front().obstacle;
  for (ComparedOutput& output : proof.outputs) {
    if (!output.obstacle && ending && ending->kind != Obstacle::Kind::Differs)
      output.obstacle = ending;
  }
}

}  // namespace cobeq::prove::versions
