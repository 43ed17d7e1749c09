// The commands that add an entry to the ledger.

#include "arguments/commands.hpp"
#include "cobeq/app/commands/suites.hpp"
#include "cobeq/formats/fixture_classes.hpp"

namespace cobeq::cli {
namespace {

using ledger::EntryKind;
using ledger::Proposal;

std::vector<Option> manyRulesOptions(Proposal& proposal) {
  return {{"RULE", "", "Ids such as R4, or ranges such as R10-R20", &proposal.rules},
          {"--paragraph", "NAME", "All rules of this paragraph or program; may be repeated",
           &proposal.paragraphs},
          {"--technical", "", "All rules that only handle a status code", &proposal.technical}};
}

std::vector<Option> excludeOptions(Proposal& proposal) {
  std::vector<Option> options = manyRulesOptions(proposal);
  options.back().help = "The fixtures about failures, and the rules that only those fire";
  options.push_back({"--class", "NAME", "All fixtures of these classes, which cannot be ordinary",
                     &proposal.classes, oneOf(formats::namesOfClasses())});
  return options;
}

Command decidingCommand(EntryKind kind, std::string summary, const std::string& example,
                        const std::function<std::vector<Option>(Proposal&)>& ownOptions) {
  const auto options = std::make_shared<Proposal>(Proposal{.kind = kind});
  Proposal& proposal = *options;
  std::vector<Option> all = ownOptions(proposal);
  all.insert(all.begin(), suiteArgument(proposal.suite));
  all.insert(all.end(),
             {{"--reviewer", "NAME", "Who decides", &proposal.reviewer},
              {"--reason", "TEXT", "Why", &proposal.reason},
              {"--sign", "KEY", "Sign the entry with this SSH key", &proposal.key},
              {"--dry-run", "", "Show what would change, and write nothing", &proposal.dryRun},
              threadsOption(proposal.jobs)});
  const std::string name(nameOf(kind));
  return {.name = name,
          .summary = std::move(summary),
          .example =
              "cobeq " + name + " out" + example + " --reviewer 'Head of Deposits' --reason '...'",
          .options = std::move(all),
          .run = calling(kind == EntryKind::Triage ? commands::triage : commands::record, options)};
}

std::vector<Option> amendOptions(Proposal& proposal) {
  return {required({"RULE", "", "The rule's id", &proposal.rules}),
          {"--then", "STATEMENTS", "Its new action, in COBOL", &proposal.then},
          {"--at", "FILE:LINE", "With --then: replace only the statement there", &proposal.at},
          {"--when", "CONDITION", "Its new condition, in COBOL", &proposal.when}};
}

std::vector<Option> adoptOptions(Proposal& proposal) {
  return {{"FIXTURE", "", "Ids (default: all that the mainframe has refuted)", &proposal.fixtures}};
}

std::vector<Option> nameOptions(Proposal& proposal) {
  proposal.rules.resize(1);
  return {required({"RULE", "", "The rule's id", proposal.rules.data()}),
          required({"NAME", "", "What the business calls it", &proposal.name})};
}

std::vector<Option> withdrawOptions(Proposal& proposal) {
  return {required(
      {"ENTRY", "", "Its number, which `cobeq verify` lists", &proposal.withdraws, atLeast(1)})};
}

std::vector<Option> triageOptions(Proposal& proposal) {
  Option category{"--as", "CATEGORY", "Why they differ", &proposal.category};
  for (const ledger::Category& one : ledger::categories)
    category.allowed.choices.emplace_back(one.name);
  return {{"GROUP", "",
           "Ids of groups, or of rules for all of theirs (default: list them, and check the gate)",
           &proposal.groups},
          category,
          {"--owner", "NAME", "Who owns the triage from now on", &proposal.owner}};
}

}  // namespace

Command triageCommand() {
  return decidingCommand(EntryKind::Triage, "List or categorise the differences of a parallel run",
                         " G3fa91c2e07 --as legacy-wrong", triageOptions);
}

std::vector<Command> ledgerCommands() {
  return {
      decidingCommand(EntryKind::Amend, "Change a rule on purpose, and supersede its fixtures",
                      " R6 --then 'MOVE ZERO TO WS-FEE'", amendOptions),
      decidingCommand(EntryKind::Exclude, "Take rules, or classes of fixture, out of scope", " R6",
                      excludeOptions),
      decidingCommand(EntryKind::Adopt,
                      "Expect what a mainframe answered where it refutes the model", " R4-in",
                      adoptOptions),
      decidingCommand(EntryKind::Approve, "Record that rules are right as they stand", " R1-R5",
                      manyRulesOptions),
      decidingCommand(EntryKind::Name, "Give a rule its business name", " R1 'Age waiver'",
                      nameOptions),
      decidingCommand(EntryKind::Preserve, "Record that an oddity is kept on purpose", " R6",
                      manyRulesOptions),
      decidingCommand(EntryKind::Withdraw, "Take an earlier decision back", " 3", withdrawOptions),
      decidingCommand(EntryKind::SignOff, "Sign off a decision's whole evidence", "",
                      [](Proposal&) { return std::vector<Option>(); })};
}

}  // namespace cobeq::cli
