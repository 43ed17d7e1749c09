// EXEC CICS, as a request with the transfers of control that can follow it.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/control_blocks.hpp"
#include "requests/requests.hpp"

namespace cobeq::program {
namespace {

/// Options that CICS takes under two names have one.
std::string optionKey(const syntax::ExecOption& option) {
  const std::string key = pairedWith(
      "DATASET FILE QNAME QUEUE FLENGTH LENGTH TEXTLENGTH LENGTH DCOUNTER COUNTER TSQNAME TSQUEUE "
      "DSIDERR FILENOTFOUND WEBSERVICE SERVICE",
      option.name);
  return key.empty() ? option.name : key;
}

/// The command's first word is no option.
const syntax::ExecOption* optionOf(const syntax::Exec& exec, std::string_view key) {
  for (size_t index = 1; index < exec.options.size(); ++index) {
    if (optionKey(exec.options[index]) == key) return &exec.options[index];
  }
  return nullptr;
}

/// The row with the most words that the command has. INQUIRE and SET go by their first option.
const KnownCommand* cicsRowOf(const syntax::Exec& exec) {
  const KnownCommand* best = nullptr;
  size_t mostWords = 0;
  for (const KnownCommand& known : knownCommands()) {
    if (known.command.service != Service::Cics) continue;
    std::vector<std::string> words = splitWords(known.row->name);
    if (words[1] != exec.command) continue;
    if (!known.row->variant.empty()) words.emplace_back(known.row->variant);
    const bool fits = std::all_of(words.begin() + 2, words.end(), [&](const std::string& word) {
      const syntax::ExecOption* option = optionOf(exec, word);
      if (isOneOf(exec.command, "INQUIRE SET"))
        return option != nullptr && option == &exec.options[1];
      return option != nullptr || (word == "TS" && optionOf(exec, "TD") == nullptr);
    });
    if (fits && words.size() > mostWords) {
      best = &known;
      mostWords = words.size();
    }
  }
  return best;
}

bool isHandleLabel(const syntax::Exec& exec, const syntax::ExecOption& option) {
  return exec.command == "HANDLE" && !option.inside.empty() &&
         !isOneOf(option.name, "PROGRAM RESP RESP2");
}

syntax::Name labelOf(const UnitContext& unit, const syntax::ExecOption& option) {
  return {.word = unit.file.tokens[option.inside.begin].text, .tokens = option.inside};
}

/// Reads one command's options into its request.
class CicsOptions {
 public:
  CicsOptions(Lowering& at, const syntax::Exec& exec, const CommandRow& row, Request& request)
      : at_(at), unit_(at.unit), exec_(exec), row_(row), request_(request) {}

  void read() {
    if (!row_.resource.empty() && !hasValue(row_.resource)) {
      throw NotModelled{name() + " without " + std::string(row_.resource) + " is not modelled"};
    }
    for (size_t index = 1; index < exec_.options.size(); ++index) take(exec_.options[index]);
    if (row_.name == "CICS HANDLE ABEND" && request_.handlers.empty() && !has("RESET")) {
      request_.handlers.push_back({"ABEND", 0});
    }
    addSymbolicMap();
    std::ranges::sort(request_.options);
    request_.options.erase(std::unique(request_.options.begin(), request_.options.end()),
                           request_.options.end());
  }

 private:
  std::string name() const { return "EXEC " + std::string(row_.name); }
  bool has(std::string_view key) const { return optionOf(exec_, key) != nullptr; }
  bool hasValue(std::string_view key) const {
    const syntax::ExecOption* option = optionOf(exec_, key);
    return option != nullptr && !option->inside.empty();
  }

  const syntax::Expr& argumentOf(const syntax::ExecOption& option) const {
    if (option.argument) return *option.argument;
    throw NotModelled{option.name + "(" + unit_.textOf(option.inside) + ") is not modelled"};
  }

  bool isItem(const syntax::Expr& argument) const {
    return argument.kind == syntax::ExprKind::Reference && !isLiteral(unit_, argument);
  }

  /// The option whose size this LENGTH or KEYLENGTH gives; empty if the command has none.
  std::string_view limitedBy(std::string_view key) const {
    if (key == "KEYLENGTH") return "RIDFLD";
    if (isOneOf(key, "TOLENGTH TOFLENGTH") && hasValue("INTO")) return "INTO";
    if (key != "LENGTH") return {};
    for (const std::string_view area : {"FROM", "INTO", "COMMAREA", "RESOURCE", "TEXT", "FIELD"}) {
      if (hasValue(area)) return area;
    }
    return isOneOf(key, row_.receives) ? "" : "FROM";
  }

  void take(const syntax::ExecOption& option) {
    const std::string key = optionKey(option);
    if (key == "NOHANDLE" || key == "RESP") request_.takesConditions = true;
    if (key == "NOHANDLE" || !limitedBy(key).empty()) return;
    if (key == "RESP" || key == "RESP2") {
      return request_.statusPlaces.push_back(
          {placeOf(unit_, argumentOf(option)), key == "RESP" ? Facet::Number : Facet::Detail});
    }
    if (option.inside.empty() && isOneOf(key, row_.name)) return;
    if (isHandler(option)) return request_.handlers.push_back(handlerOf(option));
    if (option.inside.empty()) return request_.options.push_back(key);
    if (key == row_.resource) return takeResource(key, argumentOf(option));
    takeValue(key, argumentOf(option));
  }

  bool isHandler(const syntax::ExecOption& option) const {
    if (row_.name == "CICS HANDLE ABEND") return isHandleLabel(exec_, option);
    return exec_.command == "HANDLE" || exec_.command == "IGNORE";
  }

  Handler handlerOf(const syntax::ExecOption& option) {
    Handler handler{option.name == "LABEL" ? "ABEND" : optionKey(option)};
    if (exec_.command == "IGNORE") handler.diversion = Handler::ignored;
    if (!isHandleLabel(exec_, option)) return handler;
    const std::vector<ParagraphId>& labels = at_.handlers.cicsLabels;
    const ParagraphId label = resolveParagraph(at_, labelOf(unit_, option));
    handler.diversion = std::ranges::find(labels, label) - labels.begin() + 1;
    return handler;
  }

  void takeResource(const std::string& key, const syntax::Expr& argument) {
    if (argument.kind == syntax::ExprKind::Text && !trim(argument.text).empty()) {
      request_.resource = trimTrailingSpaces(argument.text);
      return;
    }
    request_.resourceParameter = request_.parameters.size();
    addParameter(request_, {.key = key, .value = valueOf(unit_, argument)});
  }

  const syntax::ExecOption* lengthOf(std::string_view area) const {
    for (const std::string_view key : {"LENGTH", "KEYLENGTH", "TOLENGTH", "TOFLENGTH"}) {
      if (has(key) && limitedBy(key) == area) return optionOf(exec_, key);
    }
    return nullptr;
  }

  /// It limits what is received, and leaves LENGTH to tell how much there was.
  const syntax::ExecOption* maximum() const {
    return optionOf(exec_, has("MAXLENGTH") ? "MAXLENGTH" : "MAXFLENGTH");
  }

  /// With NOTRUNCATE, what does not fit is kept for the next command and raises no LENGERR.
  void measure(Parameter& data, const syntax::ExecOption* length) {
    if (length != nullptr && isItem(argumentOf(*length))) {
      data.lengthOut = placeOf(unit_, argumentOf(*length));
    }
    if (data.content == Content::Map || !isOneOf("INTO", row_.receives) || has("NOTRUNCATE"))
      return;
    data.lengthKey = length != nullptr ? optionKey(*length) : "LENGTH";
    data.tellsOnlyWhatFits = exec_.command == "WEB";
  }

  void takeValue(const std::string& key, const syntax::Expr& argument) {
    const bool sends = isOneOf(key, row_.sends);
    const bool receives = isOneOf(key, row_.receives) || (!sends && row_.receives == "*");
    if (!sends && !receives) throw NotModelled{name() + " with " + key + " is not modelled"};
    Parameter parameter{.key = key, .content = contentOf(key, receives)};
    const syntax::ExecOption* length = lengthOf(key);
    if (key == "INTO") measure(parameter, length);
    if (key == "INTO" && maximum() != nullptr) length = maximum();
    // Without a LENGTH, the translator writes LENGTH OF the area.
    if (length == nullptr && limitedBy("LENGTH") == key && isItem(argument)) {
      const syntax::Expr own{
          .kind = syntax::ExprKind::LengthOf, .operands = {argument}, .tokens = argument.tokens};
      if (!integerConstant(unit_, own)) parameter.length = numberOf(unit_, own);
    }
    if (isItem(argument)) {
      const Role role = length != nullptr || receives ? Role::Address : Role::Sending;
      const PlaceId place = placeOf(unit_, argument, role);
      if (length != nullptr && key != "RIDFLD") reachTo(place, argumentOf(*length), sends);
      if (sends) parameter.value = readOf(unit_, place, unit_.locate(argument.tokens));
      if (receives) parameter.place = place;
      parameter.isPatch = key == "COMMAREA" && receives;
      if (receives && classOf(at_.program.formatOf(place)) == OperandClass::Pointer) {
        throw NotModelled{name() + " that sets the pointer " + argument.text + " is not modelled"};
      }
    } else if (sends) {
      parameter.value = valueOf(unit_, argument);
    } else {
      throw NotModelled{name() + " that sets " + unit_.textOf(argument.tokens) +
                        " is not modelled"};
    }
    if (length != nullptr) limit(parameter, argumentOf(*length), argument);
    addParameter(request_, std::move(parameter));
  }

  /// A literal, or what an item's VALUE gives it.
  std::optional<Integer> usualValueOf(const syntax::Expr& length) const {
    if (!isItem(length)) return integerConstant(unit_, length);
    const syntax::DataEntry* entry = unit_.facts(resolveItem(unit_, length)).entry;
    if (entry == nullptr || entry->values.empty()) return std::nullopt;
    return integerConstant(unit_, entry->values.front().low);
  }

  /// CICS is given an address, so a LENGTH beyond the item takes in the fields behind it.
  void reachTo(PlaceId id, const syntax::Expr& length, bool sends) {
    const ItemId record = unit_.facts(at_.program.places[id].item).record;
    const Item& whole = at_.program.items[record];
    const std::optional<Integer> usual = usualValueOf(length);
    Place& place = at_.program.places[id];
    const uint32_t room = whole.offset + whole.size - place.offset;
    if (place.size >= room) return;
    if (usual && *usual > place.size && place.isFixed() && whole.unmodelled.empty() &&
        !whole.name.empty()) {
      place.item = record;
      place.size = *usual < room ? usual->toInt64() : room;
      place.format = unit_.groupFormat(place.size);
      place.text = referenceText(at_.program, record) + "(" +
                   std::to_string(place.offset - whole.offset + 1) + ":" +
                   std::to_string(place.size) + ")";
    }
    const bool isKnownToFit = usual && !isItem(length) && *usual <= place.size;
    if (!sends || isKnownToFit || place.size == room) return;
    const uint32_t size = place.size;
    const std::string reason = "a LENGTH that reaches past " + place.text + " is not modelled";
    const ExprId given = numberOf(unit_, length);
    const Label fits = at_.newLabel();
    at_.branchInternally(Test::Greater, given, integerOf(unit_, size), fallThrough, fits);
    at_.stop({reason}, {});
    at_.bind(fits);
  }

  void limit(Parameter& parameter, const syntax::Expr& length, const syntax::Expr& data) {
    // A generic browse is answered with the whole key.
    if (parameter.key == "RIDFLD" && parameter.place) return;
    const std::optional<Integer> size =
        integerConstant(unit_, {.kind = syntax::ExprKind::LengthOf, .operands = {data}});
    if (!size || size != integerConstant(unit_, length)) parameter.length = numberOf(unit_, length);
  }

  Content contentOf(const std::string& key, bool receives) const {
    if (row_.resource == "MAP" && (key == "FROM" || key == "INTO")) return Content::Map;
    if (!receives) return Content::Any;
    if (exec_.command == "ASKTIME") return Content::AbsoluteTime;
    if (exec_.command == "FORMATTIME") return Content::FormattedTime;
    const bool counts = isOneOf(key, "ITEM NUMITEMS NUMREC VALUE CONTAINERCNT STATUSLEN");
    if (counts || key.ends_with("LENGTH")) return Content::Count;
    const bool isExact = !has("GTEQ") && !has("GENERIC") && !has("RBA") && !has("RRN");
    return row_.name == "CICS READ" && key == "INTO" && isExact ? Content::Record : Content::Any;
  }

  /// SEND MAP and RECEIVE MAP without FROM or INTO use the map's name with O or I after it.
  void addSymbolicMap() {
    if (row_.resource != "MAP" || has("FROM") || has("INTO") || has("MAPONLY")) return;
    const bool sends = exec_.command == "SEND";
    if (request_.resource.empty()) {
      throw NotModelled{name() + " needs " + (sends ? "FROM" : "INTO") +
                        " unless the map's name is a literal"};
    }
    takeValue(sends ? "FROM" : "INTO", {.text = upperCase(request_.resource) + (sends ? "O" : "I"),
                                        .tokens = optionOf(exec_, "MAP")->inside});
  }

  Lowering& at_;
  UnitContext& unit_;
  const syntax::Exec& exec_;
  const CommandRow& row_;
  Request& request_;
};

void divertToHandlers(Lowering& at) {
  if (!at.handlers.cicsDispatch) {
    at.handlers.cicsDispatch = at.newLabel();
    at.handlers.cicsStatement = at.statement;
  }
  at.branchOnNumber(Test::NotEqual, diversionOf(at), 0, at.handlers.cicsDispatch, fallThrough);
}

/// What a command reads and writes besides its options and status: BIF DEEDIT changes its field,
/// and HANDLE AID goes by the last key.
void addFootprint(Lowering& at, const Request& request, Effect& effect) {
  if (const auto& given = request.parameters; effect.command == "BIF") {
    const PlaceId field = given.empty() ? PlaceId() : at.program.exprs[given.front().value].place;
    if (!field) throw NotModelled{"EXEC CICS BIF DEEDIT needs an item as its FIELD"};
    effect.receives.push_back(field);
  }
  if (request.command->readsTerminal && effect.diversion) {
    const ItemId key = declaredItem(at.unit, "EIBAID");
    if (key) effect.sends.push_back(readOf(at.unit, key));
  }
}

std::string unknownCommand(const syntax::Exec& exec) {
  const bool hasTwoWords =
      exec.options.size() > 1 &&
      (exec.options[1].inside.empty() || isOneOf(exec.command, "INQUIRE SET GET PUT DEFINE"));
  return "EXEC CICS " + exec.command + (hasTwoWords ? " " + exec.options[1].name : "") +
         " is not modelled";
}

}  // namespace

void lowerCics(Lowering& at, const syntax::Exec& exec) {
  UnitContext& unit = at.unit;
  const KnownCommand* known = cicsRowOf(exec);
  const bool hasHandlers = !at.handlers.cicsLabels.empty();
  const PlaceId diversion = hasHandlers ? placeOfItem(unit, diversionOf(at)) : PlaceId();
  Request request;
  addStatusPlace(unit, request, "EIBRESP", Facet::Number);
  addStatusPlace(unit, request, "EIBRESP2", Facet::Detail);
  std::vector<PlaceId> hidden = mapped(request.statusPlaces, &StatusPlace::place);
  if (diversion) hidden.push_back(diversion);
  try {
    if (known == nullptr) throw NotModelled{unknownCommand(exec)};
    request.command = &known->command;
    CicsOptions(at, exec, *known->row, request).read();
    Effect effect{.kind = EffectKind::Cics, .command = exec.command, .diversion = diversion};
    addFootprint(at, request, effect);
    addEib(at, request);
    emitRequest(at, std::move(effect), std::move(request));
  } catch (const NotModelled& cause) {
    at.stop(cause, exec.body, {}, hidden);
  }
  if (hasHandlers) divertToHandlers(at);
  if (known == nullptr) return;
  leaveAfter(at, known->command,
             at.handlers.ignoresConditions || optionOf(exec, "RESP") != nullptr ||
                 optionOf(exec, "NOHANDLE") != nullptr);
}

void noteCics(Lowering& at, const syntax::Exec& exec) {
  if (exec.command == "IGNORE") at.handlers.ignoresConditions = true;
  std::vector<ParagraphId>& labels = at.handlers.cicsLabels;
  for (const syntax::ExecOption& option : exec.options) {
    if (!isHandleLabel(exec, option)) continue;
    const ParagraphId label = findParagraph(at, labelOf(at.unit, option));
    if (label && std::ranges::count(labels, label) == 0) labels.push_back(label);
  }
}

void lowerCicsDispatch(Lowering& at) {
  if (!at.handlers.cicsDispatch) return;
  const std::vector<ParagraphId>& labels = at.handlers.cicsLabels;
  at.statement = at.handlers.cicsStatement;
  at.bind(at.handlers.cicsDispatch);
  for (size_t number = 1; number < labels.size(); ++number) {
    at.branchOnNumber(Test::Equal, diversionOf(at), number, at.facts(labels[number - 1]).start,
                      fallThrough);
  }
  at.jump(at.facts(labels.back()).start);
}

}  // namespace cobeq::program
