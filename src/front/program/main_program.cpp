// Whether a program is run as a main program or is called, which its source does not say.
#include <algorithm>
#include <set>

#include "build_steps.hpp"
#include "cobeq/base/text.hpp"
#include "linking.hpp"

namespace cobeq::program {
namespace {

/// JCL hands over a halfword of length, and then the text of its PARM. So do many callers, so the
/// names must say PARM too.
bool isJclParameter(const UnitContext& unit, const std::string& name) {
  const auto found = unit.symbols.find(name);
  if (found == unit.symbols.end()) return false;
  const ItemId record = found->second.front().item;
  const std::vector<ItemId>& parts = unit.program.items[record].children;
  if (parts.size() < 2 || !unit.formatOf(parts[0]).isBinary() || unit.formatOf(parts[0]).size != 2)
    return false;
  bool saysParm = false;
  for (ItemId id = record; id.index < unit.facts(record).end; ++id.index) {
    saysParm = saysParm || unit.program.items[id].name.find("PARM") != std::string::npos;
    if (id != parts[0] && unit.formatOf(id).usage != storage::Usage::Display) return false;
  }
  return saysParm;
}

bool hasParametersOfCaller(const UnitContext& unit) {
  const std::vector<syntax::Argument>& all = unit.source.parameters;
  return unit.source.returning || std::ranges::any_of(all, [&](const syntax::Argument& one) {
           const std::string name = one.value ? one.value->text : "";
           if (unit.source.usesCics) return name != "DFHEIBLK" && name != "DFHCOMMAREA";
           return all.size() > 1 || !isJclParameter(unit, name);
         });
}

bool isControl(const syntax::Statement& statement, syntax::ControlKind kind) {
  const auto* control = std::get_if<syntax::Control>(&statement.action);
  return control != nullptr && control->kind == kind;
}

/// What the statements of a program say of how it starts and ends.
struct Habits {
  explicit Habits(const syntax::Program& program) {
    forEachStatement(program, [&](const syntax::Statement& statement) {
      const auto* exec = std::get_if<syntax::Exec>(&statement.action);
      endsRunUnit = endsRunUnit || isControl(statement, syntax::ControlKind::StopRun) ||
                    (exec != nullptr && !exec->options.empty() &&
                     isOneOf(exec->options.front().name, "RETURN XCTL"));
      exits += isControl(statement, syntax::ControlKind::ExitProgram) ? 1 : 0;
      hasEntry = hasEntry || std::holds_alternative<syntax::Entry>(statement.action);
      if (const auto* goTo = std::get_if<syntax::GoTo>(&statement.action)) {
        for (const syntax::Name& target : goTo->targets) entered.insert(target.word);
      }
      const auto* perform = std::get_if<syntax::Perform>(&statement.action);
      if (perform == nullptr || !perform->range) return;
      entered.insert(perform->range->first.word);
      if (perform->range->last) rangeEnds.insert(perform->range->last->word);
    });
  }

  bool endsRunUnit = false;
  bool hasEntry = false;
  size_t exits = 0;
  std::set<std::string> entered;    ///< Paragraphs that a PERFORM or GO TO leads to.
  std::set<std::string> rangeEnds;  ///< Those that THRU names.
};

/// The EXIT PROGRAMs that stand in no other statement, by what follows them.
struct Exits {
  size_t beforeDeadCode = 0;  ///< Only going on from there leads to it, or a PERFORM ends there.
  size_t beforeOtherCode = 0;
};

bool onlyExits(const syntax::Paragraph& paragraph) {
  return paragraph.sentences.size() == 1 && paragraph.sentences[0].statements.size() == 1 &&
         isControl(paragraph.sentences[0].statements[0], syntax::ControlKind::Exit);
}

Exits exitsOf(const syntax::Program& program, const Habits& habits) {
  Exits exits;
  for (auto at = program.paragraphs.begin(); at != program.paragraphs.end(); ++at) {
    for (const syntax::Sentence& sentence : at->sentences) {
      for (const syntax::Statement& statement : sentence.statements) {
        if (!isControl(statement, syntax::ControlKind::ExitProgram)) continue;
        const bool isLast =
            &sentence == &at->sentences.back() && &statement == &sentence.statements.back();
        bool goesOn = !isLast || habits.rangeEnds.contains(at->name);
        auto next = at + 1;
        for (; next != program.paragraphs.end() && onlyExits(*next); ++next) {
          goesOn = goesOn || habits.rangeEnds.contains(next->name);
        }
        goesOn =
            goesOn || (next != program.paragraphs.end() && !habits.entered.contains(next->name));
        ++(goesOn ? exits.beforeDeadCode : exits.beforeOtherCode);
      }
    }
  }
  return exits;
}

}  // namespace

void findStanding(UnitContext& unit) {
  Unit& found = unit.program.units[unit.id];
  if (unit.id != UnitId(0)) return;
  if (unit.dialect.runsAsMain) {
    found.standing = *unit.dialect.runsAsMain ? Standing::Main : Standing::Called;
    return;
  }
  const Habits habits(unit.source);
  if (habits.hasEntry || hasParametersOfCaller(unit)) return;
  if (habits.exits == 0) {
    found.standing = habits.endsRunUnit ? Standing::LikelyMain : Standing::Unknown;
    return;
  }
  if (!habits.endsRunUnit || std::ranges::any_of(unit.program.regions, &Region::external)) return;
  const Exits exits = exitsOf(unit.source, habits);
  if (exits.beforeOtherCode == 0) found.standing = Standing::LikelyMain;
  found.isInDoubt = exits.beforeDeadCode < habits.exits;
}

}  // namespace cobeq::program
