#include "cobeq/front/program/dump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::program {
namespace {

template <class Enum, size_t Count>
std::string nameOf(Enum value, const std::array<const char*, Count>& names) {
  return names.at(static_cast<size_t>(value));
}

std::string clausesOf(const Program& program, const Item& item) {
  constexpr std::array usages = {"",        " COMP-3",   " COMP",  " COMP-5", " COMP-1",
                                 " COMP-2", " NATIONAL", " INDEX", " POINTER"};
  constexpr std::array signs = {"", " SIGN LEADING", " SIGN TRAILING SEPARATE",
                                " SIGN LEADING SEPARATE"};
  const storage::Format& format = program.formats[item.format];
  std::string text;
  if (item.redefines) text += " REDEFINES " + program.items[item.redefines].name;
  if (!format.picture.empty()) text += " PIC " + format.picture;
  text += nameOf(format.usage, usages) + nameOf(format.sign, signs);
  if (item.occurs) {
    text += fmt::format(" OCCURS {}", item.occurs->maximum);
    if (const ItemId count = item.occurs->dependingOn)
      text += " DEPENDING ON " + program.items[count].name;
  }
  if (!item.unmodelled.empty()) text += "  *> " + item.unmodelled;
  return text;
}

void addItem(const Program& program, ItemId id, size_t depth, std::string& text) {
  const Item& item = program.items[id];
  text += fmt::format("{:>8} {:>8}  {}{:02} {}{}\n", item.offset, item.size,
                      std::string(2 * depth, ' '), item.level, item.nameOrFiller(),
                      clausesOf(program, item));
  for (const ItemId child : item.children) addItem(program, child, depth + 1, text);
}

class Printer {
 public:
  explicit Printer(const Program& program) : program_(program) {}

  std::string operator()(const Move& move) const {
    return "move " + of(move.from) + " to " + of(move.to);
  }

  std::string operator()(const Fill& fill) const {
    return fmt::format("fill {} of {} bytes of {}",
                       std::count(fill.mask.begin(), fill.mask.end(), true), fill.mask.size(),
                       of(fill.to));
  }

  std::string operator()(const Compute& compute) const {
    constexpr std::array signs = {" =", " +=", " -=", " *=", " /="};
    const auto receivers = mapped(compute.receivers, [&](const Receiver& one) {
      return of(one.place) + (one.rounded ? " rounded" : "") + nameOf(one.combine, signs);
    });
    return "compute " + join(receivers, ", ") + " " + of(compute.value) +
           with("remainder", compute.remainder) + (compute.guarded ? " guarded" : "");
  }

  std::string operator()(const String& string) const {
    std::string text = "string";
    for (const StringSource& source : string.sources) {
      text += " " + of(source.text) + with("until", source.delimiter);
    }
    return text + with("into", string.into) + with("pointer", string.pointer);
  }

  std::string operator()(const Unstring& unstring) const {
    std::string text = "unstring " + of(unstring.from);
    for (const UnstringDelimiter& delimiter : unstring.delimiters) {
      text += with(delimiter.all ? "at all" : "at", delimiter.text);
    }
    for (const UnstringReceiver& receiver : unstring.receivers) {
      text += with("into", receiver.into) + with("delimiter", receiver.delimiter) +
              with("count", receiver.count);
    }
    return text + with("pointer", unstring.pointer) + with("tallying", unstring.tallying);
  }

  std::string operator()(const Inspect& inspect) const {
    constexpr std::array modes = {" characters", " all",      " leading",
                                  " first",      " trailing", " converting"};
    std::string text = "inspect " + of(inspect.subject);
    for (const InspectPhrase& phrase : inspect.phrases) {
      text += nameOf(phrase.mode, modes) + (phrase.pattern ? " " + of(phrase.pattern) : "") +
              with("counting", phrase.counter) + with("by", phrase.replacement) +
              with("before", phrase.before) + with("after", phrase.after);
    }
    return text;
  }

  std::string operator()(const Bind& bind) const {
    return "bind " + program_.regions[bind.region].name + with("to", bind.pointer);
  }

  std::string operator()(const Branch& branch) const {
    return fmt::format("if {} then {} else {}", program_.predicates[branch.predicate].text,
                       branch.whenTrue.index, branch.whenFalse.index);
  }

  std::string operator()(const Jump& jump) const {
    return fmt::format("jump {}", jump.target.index);
  }

  std::string operator()(const Enter& enter) const {
    const Arm& arm = program_.arms[enter.arm];
    const std::string outcome =
        arm.kind == ArmKind::Calculation ? "calculation" : join(arm.outcome, "; ");
    return fmt::format("enter arm {}{}: {}", enter.arm.index, arm.written ? "" : " (unwritten)",
                       outcome);
  }

  std::string operator()(const Perform& perform) const {
    const auto& paragraphs = program_.paragraphs;
    return "perform " + paragraphs[perform.first].name +
           (perform.first == perform.last ? "" : " thru " + paragraphs[perform.last].name);
  }

  std::string operator()(const EndParagraph&) const { return "end"; }

  std::string operator()(const Call& call) const {
    constexpr std::array passings = {"reference", "content", "value", "omitted"};
    std::string text = "call " + of(call.name);
    for (const Argument& argument : call.arguments) {
      text += " " + nameOf(argument.passing, passings) +
              (argument.value ? " " + of(argument.value) : "");
    }
    return text + with("returning", call.returning) + of(call.candidates) + of(call.request);
  }

  std::string operator()(const CheckOrder& check) const {
    return "check the order of " + of(check.count) + " rows";
  }

  std::string operator()(const Cancel& cancel) const {
    return "cancel " + of(cancel.name) + of(cancel.candidates);
  }

  std::string operator()(const Return&) const { return "return"; }
  std::string operator()(const Stop&) const { return "stop"; }

  std::string operator()(const Effect& effect) const {
    constexpr std::array kinds = {"display", "clock", "accept",  "open",   "close",
                                  "write",   "read",  "rewrite", "delete", "start",
                                  "sort",    "sql",   "cics",    "dli",    "routine"};
    std::string text = "effect " + nameOf(effect.kind, kinds);
    if (effect.file) text += " " + program_.files[effect.file].name;
    if (!effect.command.empty()) text += " " + effect.command;
    if (!effect.option.empty()) text += " " + effect.option;
    if (!effect.sends.empty()) text += " sends " + of(effect.sends);
    std::vector<PlaceId> places = effect.receives;
    if (effect.request)
      places.resize(places.size() - requestOf(program_, effect.request).blocks.size());
    if (!places.empty()) text += " receives " + of(places);
    return text + of(effect.request);
  }

  std::string operator()(const Unsupported& unsupported) const {
    std::string text = "unsupported: " + unsupported.reason;
    for (const InstructionId alternative : unsupported.alternatives) {
      text += fmt::format("; or {}", alternative.index);
    }
    return text;
  }

 private:
  std::string of(ExprId expr) const { return toText(program_, expr); }
  std::string of(PlaceId place) const { return program_.places[place].text; }
  std::string of(const std::vector<Callee>& candidates) const {
    std::string text;
    for (const Callee& callee : candidates) text += " [" + program_.units[callee.unit].name + "]";
    return text;
  }
  /// A second line, with the request's name and keys. `>` is sent, and `<` received.
  std::string of(RequestId id) const {
    if (!id || requestOf(program_, id).command->service == Service::File) return {};
    const Request& request = requestOf(program_, id);
    std::string text = "\n           as " + request.command->name;
    if (!request.resource.empty()) text += " " + request.resource;
    for (const std::string& option : request.options) text += "; " + option;
    for (const Handler& handler : request.handlers) {
      text += "; " + handler.name +
              (handler.diversion == Handler::ignored ? " ignored"
                                                     : fmt::format(" to {}", handler.diversion));
    }
    for (const Parameter& parameter : request.parameters) {
      text += "; " + parameter.key + with(">", parameter.value) + with("<", parameter.place) +
              with("length", parameter.length) + with("length <", parameter.lengthOut) +
              with("indicator", parameter.indicator) +
              (parameter.repeatedKeys.empty() ? "" : " echoes " + parameter.repeatedKeys);
    }
    return text;
  }
  template <class IdType>
  std::string of(const std::vector<IdType>& ids) const {
    std::string text;
    for (const IdType id : ids) text += (text.empty() ? "" : ", ") + of(id);
    return text;
  }
  template <class IdType>
  std::string with(const std::string& word, IdType id) const {
    return id ? " " + word + " " + of(id) : "";
  }

  const Program& program_;
};

}  // namespace

std::string layoutText(const Program& program) {
  constexpr std::array sections = {"FILE SECTION", "WORKING-STORAGE SECTION",
                                   "LOCAL-STORAGE SECTION", "LINKAGE SECTION"};
  std::string text;
  UnitId unit;
  Section section = Section::Hidden;
  for (const ItemId id : program.items.ids()) {
    const Item& item = program.items[id];
    const Section own = program.regions[item.region].section;
    if (own > Section::Linkage || (item.parent && item.level != 66)) continue;
    if (std::exchange(unit, item.unit) != item.unit) {
      text += fmt::format("{}PROGRAM {}\n{:>8} {:>8}\n", text.empty() ? "" : "\n",
                          program.units[unit].name, "offset", "size");
      section = Section::Hidden;
    }
    if (std::exchange(section, own) != own) text += nameOf(own, sections) + "\n";
    addItem(program, id, 0, text);
  }
  return text;
}

std::string instructionsText(const Program& program) {
  std::string text;
  for (const Unit& unit : program.units) {
    text += fmt::format("{}PROGRAM {}\n", text.empty() ? "" : "\n", unit.name);
    for (const Entry& entry : unit.entries)
      text += fmt::format("entry {} at {}\n", entry.name, entry.start.index);
    StatementId shown;
    for (const InstructionId id : unit.instructions) {
      const Instruction& instruction = program.instructions[id];
      const Paragraph& paragraph = program.paragraphs[instruction.paragraph];
      if (paragraph.start == id && !paragraph.name.empty()) {
        text += paragraph.name + (paragraph.isSection ? " SECTION.\n" : ".\n");
      }
      if (instruction.statement && (!shown || instruction.statement > shown)) {
        shown = instruction.statement;
        const Statement& statement = program.statements[shown];
        text += fmt::format("  *> line {}: {}\n",
                            static_cast<uint32_t>(statement.lines.front().line), statement.text);
      }
      text +=
          fmt::format("{:>7}  {}\n", id.index, std::visit(Printer(program), instruction.operation));
    }
  }
  return text;
}

}  // namespace cobeq::program
