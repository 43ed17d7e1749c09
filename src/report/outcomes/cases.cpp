#include "outcomes/cases.hpp"

#include <algorithm>
#include <set>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/ports.hpp"

#include "cobeq/analysis/trees.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using analysis::WayId;
using formats::Tree;
using formats::TreeKind;

/// Of a longer way, only the last arms are told.
constexpr size_t mostArms = 60;
constexpr const char* furtherConditions = "further conditions hold, which are not listed";

Glossary glossaryOfSteps(const analysis::Decision& decision, const analysis::Steps& steps) {
  const program::Program& program = *decision.program;
  formats::Inventory inventory;
  inventory.constants = analysis::describeConstants(decision);
  formats::InventoryRule& texts = inventory.rules.emplace_back();
  for (const program::Arm& arm : program.arms) {
    if (decision.connected[arm.enter])
      texts.when.insert(texts.when.end(), arm.outcome.begin(), arm.outcome.end());
  }
  for (const analysis::Step& step : steps.all) {
    texts.then.push_back(program.statements[program.instructions[step.instruction].statement].text);
    if (step.loop) texts.then.push_back(program.statements[step.loop].text);
  }
  inventory.conditionNames = analysis::describeConditionNames(program, inventory.rules);
  analysis::addTrees(inventory);
  formats::Suite keys;
  keys.fields = analysis::describeFields(decision);
  return glossaryOf(keys, inventory);
}

Demand demandOf(std::string clause) { return {.others = {{std::move(clause), ""}}}; }

std::optional<Decimal> numberIn(const Comparison& comparison) {
  return isOneOf(comparison.value, "ZERO ZEROS ZEROES") ? Decimal()
                                                        : Decimal::parse(comparison.value);
}

/// The keys and attributes of CICS have names that say more than their values.
std::string objectOf(const Comparison& test) {
  const std::vector<std::string> parts = splitAtAsides(test.object);
  if (parts.size() > 1 && parts[1].starts_with(" [DFH"))
    return parts[1].substr(2, parts[1].size() - 3);
  return test.object == "zero" ? "0" : withoutAsides(test.object);
}

/// False if it contradicts what is demanded already.
bool narrow(Demand& demand, const Comparison& test) {
  const std::optional<Decimal> number = numberIn(test);
  const int direction = directionOf(test.relation);
  const std::string object = objectOf(test);
  if (direction != 0 && number) {
    const Bound bound{*number,
                      test.relation == Relation::AtLeast || test.relation == Relation::AtMost};
    std::optional<Bound>& own = direction > 0 ? demand.low : demand.high;
    if (!own || (bound.value == own->value ? !bound.isIncluded
                                           : (bound.value > own->value) == (direction > 0)))
      own = bound;
    return !demand.low || !demand.high || demand.low->value < demand.high->value ||
           (demand.low == demand.high && demand.low->isIncluded);
  }
  const bool isLiteral = number || test.value.starts_with('\'') ||
                         test.value.starts_with("DFHRESP") || test.value.empty();
  if (direction != 0 || !isLiteral || object.starts_with("from ")) {
    const std::pair words(withoutAsides(predicateOf(test)),
                          withoutAsides(predicateOf({"", oppositeOf(test.relation), test.object})));
    if (std::ranges::count(demand.others, words) == 0) demand.others.push_back(words);
    return true;
  }
  if (test.relation == Relation::IsNot) {
    if (!areApart(demand.equal, object) && std::ranges::count(demand.unequal, object) == 0)
      demand.unequal.push_back(object);
    return demand.equal != object;
  }
  if (areApart(demand.equal, object) || std::ranges::count(demand.unequal, object) > 0)
    return false;
  std::erase_if(demand.unequal, [&](const std::string& one) {
    return areApart(one, object) || test.value.empty();
  });
  if (!demand.equal.empty() && demand.equal != object) demand.others.emplace_back(demand.equal, "");
  demand.equal = object;
  return true;
}

/// A value says more than bounds do. False if it lies outside them.
bool dropBounds(Demand& demand) {
  const std::optional<Decimal> value = Decimal::parse(demand.equal);
  if (!value) return true;
  Demand bounds = demand;
  bounds.isFixed = true;
  const Demand point{demand.subject, Bound{*value, true}, Bound{*value, true}};
  demand.low = demand.high = std::nullopt;
  return !contradict(bounds, point);
}

/// Empty unless it is a status that every reader of a file or table knows.
std::string_view answerInWords(std::string_view value) {
  if (isOneOf(value, "0 +0 ZERO ZEROS ZEROES '00' DFHRESP(NORMAL)")) return "“success”";
  if (isOneOf(value, "100 +100 '23' DFHRESP(NOTFND)")) return "“not found”";
  if (isOneOf(value, "'10' DFHRESP(ENDFILE)")) return "“no more records”";
  return isOneOf(value, "-803 '22' DFHRESP(DUPREC)") ? "“duplicate”" : "";
}

/// Without the parentheses, since the tree has the order of the operations.
void addShape(const Tree& tree, std::string& shape) {
  const bool isOwn = tree.kind != TreeKind::Parentheses;
  if (isOwn) shape += tree.text + "(";
  for (const Tree& part : tree.parts) addShape(part, shape);
  if (isOwn) shape += ")";
}

/// Of a statement that sets several items alike, only the one is left.
void keepReceiver(Tree& statement, const std::string& receiver) {
  const auto isIt = [&](const Tree& one) {
    return toCobol(one.kind == TreeKind::Rounded ? one.parts[0] : one) == receiver;
  };
  const bool comesFirst = isOneOf(statement.text, "COMPUTE INITIALIZE SET");
  const auto phrase =
      std::ranges::find_if(statement.parts.rbegin(), statement.parts.rend(), [](const Tree& one) {
        return one.kind == TreeKind::Phrase && isOneOf(one.text, "TO FROM GIVING BY INTO");
      });
  if (!comesFirst && (phrase == statement.parts.rend() ||
                      !isOneOf(statement.text, "MOVE ADD SUBTRACT MULTIPLY DIVIDE")))
    return;
  std::vector<Tree>& list = comesFirst ? statement.parts : phrase->parts;
  if (std::ranges::any_of(list, isIt))
    std::erase_if(list,
                  [&](const Tree& one) { return one.kind != TreeKind::Phrase && !isIt(one); });
}

}  // namespace

CaseReader::CaseReader(const analysis::Decision& decision, const analysis::Steps& steps)
    : decision_(decision),
      program_(*decision.program),
      steps_(steps),
      arguments_(decision),
      glossary_(glossaryOfSteps(decision, steps)) {
  for (uint32_t at = 0; at < steps.all.size(); ++at) {
    for (const program::PlaceId place : writesOf(program_, steps.all[at])) {
      for (const program::ItemId item : arguments_.holdersOf(program_.places[place].item)) {
        if (item) writes_[program_.items[item].region].emplace_back(at, item);
      }
    }
  }
  // A called program's names for its arguments give way to the caller's.
  for (const auto& [name, items] : program_.itemsByName) {
    const program::ItemId home =
        items.size() == 1 ? arguments_.homeOf(items.front()) : items.front();
    if (home == items.front() || !tablesOf(program_, home).empty()) continue;
    const std::string own = referenceText(program_, home);
    glossary_.keys.emplace(name, glossary_.keys.contains(own) ? glossary_.keys.at(own) : own);
  }
  findCommonConditions();
}

template <class Visitor>
void CaseReader::inEachWrite(const std::string& subject, uint32_t first, uint32_t last,
                             const Visitor& visit) const {
  const auto named = program_.itemsByName.find(subject.substr(0, subject.find_first_of(" (")));
  if (named == program_.itemsByName.end()) return;
  for (const program::ItemId own : named->second) {
    const program::ItemId item = arguments_.homeOf(own);
    const auto all = writes_.find(program_.items[item].region);
    if (all == writes_.end()) continue;
    for (auto at = std::ranges::lower_bound(all->second, std::pair(first, program::ItemId(0)));
         at != all->second.end() && at->first < last; ++at) {
      if (overlap(program_, item, at->second)) visit(at->first);
    }
  }
}

/// A test of a status becomes one of the request's answer, if it is clear which request has set it.
void CaseReader::nameRequest(WayId way, Comparison& comparison) const {
  const std::string_view answer = answerInWords(comparison.value);
  if (answer.empty() || directionOf(comparison.relation) != 0 || program_.requests->all.empty())
    return;
  std::optional<uint32_t> last;
  inEachWrite(comparison.cobolSubject, 0, steps_.ways[way].stepsBefore, [&](uint32_t at) {
    if (!steps_.excludeEachOther(program_, steps_.all[at].way, way))
      last = std::max(last.value_or(0), at);
  });
  if (!last) return;
  const analysis::Step& step = steps_.all[*last];
  const auto* effect =
      std::get_if<program::Effect>(&program_.instructions[step.instruction].operation);
  if (effect == nullptr || !effect->request || !steps_.leadsTo(step.way, way)) return;
  const program::Request& request = requestOf(program_, effect->request);
  const auto isStatus = [&](program::PlaceId place) {
    return place && program_.places[place].text == comparison.cobolSubject;
  };
  if (!std::ranges::any_of(request.statusPlaces,
                           [&](const auto& one) {
                             return one.facet != program::Facet::Detail && isStatus(one.place);
                           }) &&
      !(effect->file && isStatus(program_.files[effect->file].status)))
    return;
  comparison = {"the answer to " + nameOfRequest(decision_, step.instruction), comparison.relation,
                std::string(answer), "", comparison.cobolSubject};
}

const std::vector<Clause>& CaseReader::clausesOf(WayId way) {
  const auto [known, isNew] = clauses_.try_emplace(way.index);
  std::vector<Clause>& clauses = known->second;
  const program::ArmId id = steps_.ways[way].arm;
  if (!isNew) return clauses;
  if (const program::ParagraphId part = steps_.ways[way].part)
    return clauses = {
               {nameOfPart(program_, part) + " is carried out, before or after the other steps"}};
  if (steps_.ways[way].endsLoop) return clauses = {{"the loop before it has run to its end"}};
  if (!id) return clauses = {{furtherConditions}};
  const program::Arm& arm = program_.arms[id];
  for (const std::string& outcome : arm.outcome) {
    if (std::optional<Clause> own =
            outcomeOfFile(program_.statements[arm.statement].text, outcome)) {
      clauses.push_back(*std::move(own));
    } else {
      addClauses(glossary_, glossary_.treeOf(outcome), true, clauses);
    }
  }
  for (Clause& clause : clauses) {
    clause.words = withoutAsides(clause.words);
    if (clause.comparison) nameRequest(way, *clause.comparison);
    if (clause.comparison && clause.comparison->value.empty()) clause.names.clear();
  }
  return clauses;
}

void CaseReader::findCommonConditions() {
  constexpr size_t fewestSteps = 20;
  for (const analysis::Field& input : decision_.interface.inputs) {
    bool isWritten = false;
    inEachWrite(input.reference, 0, UINT32_MAX, [&](uint32_t) { isWritten = true; });
    if (!isWritten) fixed_.insert(input.reference);
  }
  Store<WayId, size_t> behind(steps_.ways.size());
  for (const analysis::Step& step : steps_.all) {
    if (step.way) ++behind[step.way];
  }
  std::map<std::string, size_t> counts;
  for (size_t at = behind.size(); at-- > 0;) {
    const WayId way(at);
    if (behind[way] == 0) continue;
    if (steps_.ways[way].before) behind[steps_.ways[way].before] += behind[way];
    for (const Clause& clause : clausesOf(way)) {
      if (clause.comparison && clause.comparison->relation != Relation::IsNot &&
          fixed_.contains(clause.comparison->cobolSubject))
        counts[clause.words] += behind[way];
    }
  }
  for (const auto& [words, count] : counts) {
    if (count >= fewestSteps && 5 * count > 4 * steps_.all.size()) common_.insert(words);
  }
  if (common_.size() < 2) common_.clear();
}

bool CaseReader::hasChanged(const Clause& clause, uint32_t since, WayId arm) const {
  bool changes = false;
  const auto note = [&](uint32_t at) {
    changes = changes || !steps_.excludeEachOther(program_, steps_.all[at].way, arm);
  };
  for (const std::string& name : clause.names)
    inEachWrite(name, since, steps_.ways[arm].stepsBefore, note);
  if (clause.names.empty() && clause.comparison)
    inEachWrite(clause.comparison->cobolSubject, since, steps_.ways[arm].stepsBefore, note);
  return changes;
}

std::string CaseReader::markOfEarlier(std::span<const std::string> names, uint32_t since,
                                      const analysis::Step& step) const {
  constexpr uint32_t mostStepsAhead = 2000;
  const program::ItemId own =
      step.receiver ? arguments_.homeOf(program_.places[step.receiver].item) : program::ItemId();
  std::set<uint32_t> setters;
  for (const std::string& name : names) {
    if (own && (name == program_.items[own].name ||
                name == program_.items[program_.places[step.receiver].item].name))
      continue;
    inEachWrite(name, since, since + mostStepsAhead, [&](uint32_t at) {
      const analysis::Step& later = steps_.all[at];
      // The next record is no earlier value of this one.
      if (later.receiver && !later.isForLaterCall && later.instruction != step.instruction &&
          program_.statements[program_.instructions[later.instruction].statement].verb != "READ" &&
          !steps_.excludeEachOther(program_, later.way, step.way))
        setters.insert(later.instruction.index);
    });
  }
  return setters.empty()
             ? ""
             : " (before its last " +
                   (setters.size() == 1 ? "step" : counted(setters.size(), "step")) + ")";
}

/// A subject that may have changed since its last test counts as two. False if no run can pass both
/// tests.
bool CaseReader::addTest(const Clause& clause, WayId arm, uint32_t testedAt,
                         std::vector<Demand>& demands) const {
  const Comparison& test = clause.comparison.value_or(Comparison());
  Demand fresh{.subject = withoutAsides(test.subject),
               .isFixed = fixed_.contains(test.cobolSubject)};
  narrow(fresh, test);
  if (const auto own = std::ranges::find(demands, fresh.subject, &Demand::subject);
      own != demands.end()) {
    const Demand earlier = *own;
    const bool isOther = hasChanged(clause, testedAt, arm);
    if (!isOther && narrow(*own, test) && dropBounds(*own)) return true;
    if (fresh.isFixed && !isOther) return false;
    own->isRetested = fresh.isRetested = true;
    if (*own == fresh) return true;
    fresh.isRetested = false;
    *own = demandOf("earlier, " + earlier.subject + " was " + cellOf(earlier));
  }
  demands.push_back(std::move(fresh));
  return true;
}

/// False if no run can take the way.
bool CaseReader::addDemands(const analysis::Step& step, std::vector<Demand>& demands) {
  std::vector<WayId> arms;
  std::set<std::string> missing = common_;
  WayId way = step.way;
  for (; way && arms.size() < mostArms; way = steps_.ways[way].before) {
    arms.push_back(way);
    for (const Clause& clause : clausesOf(way)) missing.erase(clause.words);
  }
  const bool hasCommon = !common_.empty() && missing.empty();
  if (hasCommon) demands.push_back(demandOf("the common conditions hold"));
  if (way) demands.push_back(demandOf(furtherConditions));
  std::map<std::string, std::pair<uint32_t, const Clause*>> lastTests;
  bool followsLoop = false;
  for (; !arms.empty(); arms.pop_back()) {
    const analysis::Way& arm = steps_.ways[arms.back()];
    for (const Clause& clause : clausesOf(arms.back())) {
      if (hasCommon && common_.contains(clause.words)) continue;
      followsLoop = followsLoop || (arm.isInLoop && !step.repeats && !clause.names.empty());
      const std::string words = clause.joinedBy.empty() ? clause.words : "(" + clause.words + ")";
      const auto [since, earlier] = std::exchange(
          lastTests[clause.comparison ? withoutAsides(clause.comparison->subject) : words],
          {arm.stepsBefore, &clause});
      if (clause.comparison && !addTest(clause, arms.back(), since, demands)) return false;
      if (!clause.comparison && earlier == nullptr)
        demands.push_back(demandOf(words + markOfEarlier(clause.names, arm.stepsBefore, step)));
      if (!clause.comparison && earlier != nullptr && hasChanged(clause, since, arms.back()))
        demands.push_back(demandOf("still " + words));
    }
  }
  for (Demand& demand : demands) {
    const auto last = lastTests.find(demand.subject);
    if (last != lastTests.end())
      demand.subject += markOfEarlier(last->second.second->names, last->second.first, step);
  }
  if (followsLoop) demands.push_back(demandOf("tests in a loop are those of its last pass"));
  return true;
}

std::string CaseReader::remarksOn(const analysis::Step& step, const Tree& action) const {
  std::string remarks;
  std::vector<std::string> names;
  if (step.receiver) addNames(glossary_, action, names);
  for (const std::string& name : std::set(names.begin(), names.end())) {
    const std::string mark = markOfEarlier({&name, 1}, &step - steps_.all.data() + 1, step);
    const auto items = program_.itemsByName.find(name);
    if (items != program_.itemsByName.end() && items->second.size() == 1 &&
        !glossary_.keys.contains(name)) {
      std::vector<std::string> holders =
          mapped(arguments_.holdersOf(items->second.front()), [&](program::ItemId one) {
            return withoutAsides(namesInWords(glossary_, referenceText(program_, one)));
          });
      if (holders.size() > 1)
        remarks += ", where " + name + " is the caller's " +
                   enumerated(std::span(holders).subspan(1), "or");
    }
    if (!mark.empty()) remarks += ", with " + withoutAsides(namesInWords(glossary_, name)) + mark;
  }
  const auto* compute =
      std::get_if<program::Compute>(&program_.instructions[step.instruction].operation);
  if (compute != nullptr && compute->guarded) remarks += ", if the result fits";
  if (step.isForLaterCall) return remarks + ", for the next call";
  if (!step.repeats) return remarks;
  return remarks + ", on each pass" +
         (step.loop
              ? " (" +
                    withoutAsides(actionInWords(glossary_, program_.statements[step.loop].text)) +
                    ")"
              : "");
}

void CaseReader::takeValues(Tree& tree, Case& into) const {
  const bool isConstant = tree.kind == TreeKind::Reference && tree.parts.empty() &&
                          glossary_.constants.contains(tree.text);
  if (isConstant || tree.kind == TreeKind::Number || tree.kind == TreeKind::Literal) {
    into.values.push_back(withoutAsides(valueInWords(glossary_, tree)));
    tree = {TreeKind::Name};
  }
  if (tree.kind == TreeKind::Reference || tree.kind == TreeKind::Slice ||
      tree.kind == TreeKind::LoopTest)
    return;
  for (Tree& part : tree.parts) takeValues(part, into);
}

std::optional<Case> CaseReader::caseOf(const analysis::Step& step) {
  Case own{.steps = {&step}};
  if (!addDemands(step, own.demands)) return std::nullopt;
  own.action =
      glossary_.treeOf(program_.statements[program_.instructions[step.instruction].statement].text);
  const auto* move = std::get_if<program::Move>(&program_.instructions[step.instruction].operation);
  if (move != nullptr && own.action.text == "SET" &&
      program_.exprs[move->from].kind <= program::ExprKind::Zero) {
    const Tree receiver{TreeKind::Reference,
                        referenceText(program_, program_.places[step.receiver].item)};
    if (program_.places[step.receiver].subscripts.empty())
      own.action = {TreeKind::Statement,
                    "MOVE",
                    {{TreeKind::Literal, toText(program_, move->from)},
                     {TreeKind::Phrase, "TO", {receiver}}}};
  }
  if (step.receiver) keepReceiver(own.action, program_.places[step.receiver].text);
  own.shape = own.remarks = remarksOn(step, own.action);
  takeValues(own.action, own);
  addShape(own.action, own.shape);
  return own;
}

std::string nameOfPart(const program::Program& program, program::ParagraphId part) {
  return "the part " + program.paragraphs[part].name;
}

std::vector<program::PlaceId> writesOf(const program::Program& program,
                                       const analysis::Step& step) {
  if (step.receiver) return {step.receiver};
  program::Accesses accesses = accessesOf(program, step.instruction);
  std::ranges::copy(accesses.mayWrite, std::back_inserter(accesses.writes));
  return std::move(accesses.writes);
}

std::string nameOfRequest(const analysis::Decision& decision, program::InstructionId at) {
  const program::Program& program = *decision.program;
  const program::Operation& operation = program.instructions[at].operation;
  const auto* effect = std::get_if<program::Effect>(&operation);
  const auto* call = std::get_if<program::Call>(&operation);
  const program::RequestId request = effect != nullptr ? effect->request
                                     : call != nullptr ? call->request
                                                       : program::RequestId();
  const std::string& verb = program.statements[program.instructions[at].statement].verb;
  if (const auto* perform = std::get_if<program::Perform>(&operation))
    return nameOfPart(program, perform->first);
  if (effect != nullptr && effect->file) return verb + " " + program.files[effect->file].name;
  const analysis::PortId port =
      request && decision.ports ? decision.ports->wiring[request].port : analysis::PortId();
  return port ? decision.ports->all[port].name : verb;
}

}  // namespace cobeq::report
