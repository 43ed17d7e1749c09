#include "versions/lockstep.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/analysis/successors.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "versions/signature.hpp"

namespace cobeq::prove::versions {
namespace {

using analysis::Decision;
using program::InstructionId;
using program::ParagraphId;
using program::Program;

struct Parted {};

void require(bool truth) {
  if (!truth) throw Parted{};
}

/// Pairs ids of the two versions one to one.
template <class Id>
class Ties {
 public:
  /// Returns whether the pair is new.
  bool tie(Id a, Id b) {
    require(static_cast<bool>(a) == static_cast<bool>(b));
    if (!a) return false;
    const auto [forward, isNew] = forward_.try_emplace(a, b);
    require(forward->second == b && backward_.try_emplace(b, a).first->second == a);
    return isNew;
  }

 private:
  std::map<Id, Id> forward_;
  std::map<Id, Id> backward_;
};

template <class Values, class Function>
void pairwise(const Values& a, const Values& b, const Function& function) {
  require(a.size() == b.size());
  for (size_t at = 0; at < a.size(); ++at) function(a[at], b[at]);
}

/// Then even statements that are not modelled do the same.
bool haveOneText(const Program& a, const Program& b) {
  const auto isSameToken = [](const source::Token& one, const source::Token& other) {
    return one.text == other.text && one.kind == other.kind && one.inAreaA == other.inAreaA;
  };
  return std::ranges::equal(a.units, b.units, [&](const auto& one, const auto& other) {
    return one.indexInFile == other.indexInFile &&
           std::ranges::equal(one.file->tokens, other.file->tokens, isSameToken);
  });
}

class Lockstep {
 public:
  Lockstep(const Decision& older, const Decision& newer)
      : older_(older), newer_(newer), a_(*older.program), b_(*newer.program) {}

  void run() {
    require(analysis::callingOf(older_) == analysis::callingOf(newer_) &&
            a_.requests->declaredTables == b_.requests->declaredTables);
    tie(program::UnitId(0), program::UnitId(0));
    tieInterfaces();
    paragraphs_.tie(older_.last, newer_.last);
    reach(older_.start, newer_.start, older_.last);
    if (!older_.first) {
      pairwise(a_.mainUnit().entries, b_.mainUnit().entries,
               [&](const auto& one, const auto& other) { tie(one, other); });
    }
    while (!open_.empty()) {
      const auto [one, other, last] = open_.back();
      open_.pop_back();
      follow(one, other, last);
    }
  }

 private:
  void tieInterfaces() {
    const auto tieFields = [&](const analysis::Field& one, const analysis::Field& other) {
      require(one.key == other.key && one.offset == other.offset && one.size == other.size &&
              signatureOf(a_.formats[one.format]) == signatureOf(b_.formats[other.format]));
      tie(one.region, other.region);
    };
    pairwise(older_.interface.inputs, newer_.interface.inputs, tieFields);
    pairwise(older_.interface.outputs, newer_.interface.outputs, tieFields);
    for (const analysis::RegionImage& one : older_.blank) {
      for (const analysis::RegionImage& other : newer_.blank) {
        if (a_.regions[one.region].name == "DFHEIBLK" &&
            b_.regions[other.region].name == "DFHEIBLK")
          tie(one.region, other.region);
      }
    }
  }

  void tie(program::UnitId a, program::UnitId b) {
    if (!units_.tie(a, b)) return;
    const program::Unit& one = a_.units[a];
    const program::Unit& other = b_.units[b];
    require(signatureOf(one) == signatureOf(other) && one.initial == other.initial &&
            one.recursive == other.recursive && one.standing == other.standing &&
            one.linking == other.linking);
    tie(one.container, other.container);
    tie(one.returnCode, other.returnCode);
  }

  void tie(program::RegionId a, program::RegionId b) {
    if (!regions_.tie(a, b)) return;
    const program::Region& one = a_.regions[a];
    const program::Region& other = b_.regions[b];
    require(one.section == other.section && one.size == other.size &&
            one.initial == other.initial && one.isSet == other.isSet &&
            one.external == other.external && (!one.external || one.name == other.name) &&
            one.missingCopybook == other.missingCopybook);
    tie(one.unit, other.unit);
  }

  void tie(program::PlaceId a, program::PlaceId b) {
    require(static_cast<bool>(a) == static_cast<bool>(b));
    if (!a) return;
    require(a_.places[a].offset == b_.places[b].offset);
    tie(a_.places[a].region, b_.places[b].region);
  }

  void tie(const Signature& one, const Signature& other) {
    require(one.text == other.text && one.fileErrors == other.fileErrors);
    pairwise(one.operands, other.operands,
             [&](const Operand& a, const Operand& b) { tie(a.place, b.place); });
    pairwise(one.files, other.files, [&](program::FileId a, program::FileId b) {
      files_.tie(a, b);
      tie(a_.files[a].region, b_.files[b].region);
      tie(a_.files[a].unit, b_.files[b].unit);
    });
  }

  void tie(const program::Entry& one, const program::Entry& other) {
    pairwise(one.parameters, other.parameters, [&](auto a, auto b) { tie(a, b); });
    tie(one.returning, other.returning);
    reach(one.start, other.start, {});
  }

  void tie(const std::vector<program::Callee>& a, const std::vector<program::Callee>& b) {
    pairwise(a, b, [&](const program::Callee& one, const program::Callee& other) {
      require(one.name == other.name);
      tie(one.unit, other.unit);
      tie(a_.units[one.unit].entries[one.entry], b_.units[other.unit].entries[other.entry]);
    });
  }

  /// `last` ends the innermost PERFORM.
  void reach(InstructionId a, InstructionId b, ParagraphId last) {
    require((a.index < a_.instructions.size()) == (b.index < b_.instructions.size()));
    if (a.index >= a_.instructions.size()) return;
    // A program of one enormous range for each paragraph is left to the other proof.
    require(seen_.size() < 100 * a_.instructions.size());
    if (instructions_.tie(a, b)) tie(signatureOf(a_, a), signatureOf(b_, b));
    if (seen_.emplace(a, last).second) open_.emplace_back(a, b, last);
  }

  void follow(InstructionId a, InstructionId b, ParagraphId last) {
    using Kind = analysis::Successor::Kind;
    const program::Operation& one = a_.instructions[a].operation;
    const program::Operation& other = b_.instructions[b].operation;
    if (std::holds_alternative<program::Unsupported>(one)) require(haveOneText(a_, b_));
    if (const auto* effect = std::get_if<program::Effect>(&one))
      tie(effect->diversion, std::get<program::Effect>(other).diversion);
    if (const auto* bind = std::get_if<program::Bind>(&one))
      tie(bind->region, std::get<program::Bind>(other).region);
    if (const auto* call = std::get_if<program::Call>(&one))
      tie(call->candidates, std::get<program::Call>(other).candidates);
    if (const auto* cancel = std::get_if<program::Cancel>(&one))
      tie(cancel->candidates, std::get<program::Cancel>(other).candidates);
    pairwise(
        analysis::successorsOf(a_, a), analysis::successorsOf(b_, b),
        [&](const analysis::Successor& x, const analysis::Successor& y) {
          require(x.kind == y.kind);
          paragraphs_.tie(x.last, y.last);
          if (x.kind == Kind::Perform) reach(x.to, y.to, x.last);
          if (x.kind == Kind::Perform || x.kind == Kind::Call) {
            reach(analysis::after(a), analysis::after(b), last);
          } else if (x.kind != Kind::Return && (x.kind != Kind::EndParagraph || x.last != last)) {
            reach(x.to, y.to, last);
          }
        });
  }

  const Decision& older_;
  const Decision& newer_;
  const Program& a_;
  const Program& b_;
  Ties<program::UnitId> units_;
  Ties<program::RegionId> regions_;
  Ties<program::FileId> files_;
  Ties<ParagraphId> paragraphs_;
  Ties<InstructionId> instructions_;
  std::set<std::pair<InstructionId, ParagraphId>> seen_;
  std::vector<std::tuple<InstructionId, InstructionId, ParagraphId>> open_;
};

}  // namespace

bool goInStep(const Decision& older, const Decision& newer) {
  try {
    Lockstep(older, newer).run();
  } catch (const Parted&) {
    return false;
  }
  return true;
}

}  // namespace cobeq::prove::versions
