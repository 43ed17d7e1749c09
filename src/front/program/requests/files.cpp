// DISPLAY, ACCEPT and the file statements, as Effects.
#include <algorithm>
#include <array>
#include <string_view>

#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/file_statement.hpp"

namespace cobeq::program {
namespace {

/// The device that a mnemonic name stands for; any other word is itself.
std::string deviceOf(const UnitContext& unit, const std::string& word) {
  const std::vector<syntax::Mnemonic>& mnemonics = unit.source.configuration.mnemonics;
  const auto found = std::ranges::find(mnemonics, word, &syntax::Mnemonic::name);
  return found == mnemonics.end() || word.empty() ? word : found->device;
}

/// Gives the key's index among the file's. START may name any item that begins where a key does.
uint32_t sendKey(Lowering& at, Effect& effect, const File& file,
                 const std::optional<syntax::Expr>& key) {
  if (!key) {
    if (!file.keys.empty()) effect.sends.push_back(readOf(at.unit, file.keys.front()));
    return 0;
  }
  syntax::Expr named = *key;
  if (lookUp(at.unit, named.text, named.qualifiers).size() > 1) {
    named.qualifiers.push_back(file.name);
  }
  const PlaceId id = placeOf(at.unit, named, Role::Sending);
  effect.sends.push_back(readOf(at.unit, id, at.unit.locate(named.tokens)));
  const Place& place = at.program.places[id];
  std::optional<uint32_t> found;
  for (uint32_t index = 0; index < file.keys.size(); ++index) {
    const Place& candidate = at.program.places[file.keys[index]];
    if (candidate.region != place.region || candidate.offset != place.offset) continue;
    if (candidate.size == place.size) return index;
    if (!found && candidate.size > place.size) found = index;
  }
  if (!found) at.unit.refuse(named.tokens, named.text + " is no key of the file " + file.name);
  return *found;
}

/// A number that is no item is displayed as its `text`. GnuCOBOL leaves out the point, and a
/// length or a named constant shows its digits.
ExprId displayedOperand(UnitContext& unit, const syntax::Expr& written) {
  const ExprId id = valueOf(unit, written);
  Expr& expr = unit.program.exprs[id];
  if (expr.kind != ExprKind::Number) return id;
  if (unit.dialect.isIbm() && written.kind == syntax::ExprKind::Number) {
    if (unit.source.configuration.decimalComma) std::ranges::replace(expr.text, '.', ',');
  } else {
    const char* sign = expr.number.units < 0 ? "-" : written.text.starts_with('+') ? "+" : "";
    expr.text = sign + unit.dialect.codePage.decode(expr.bytes);
  }
  return id;
}

/// A procedure ends its sort by setting SORT-RETURN to 16.
void checkSortGoesOn(Lowering& at) {
  if (!isMentioned(at, "SORT-RETURN")) return;
  const ItemId code = resolveItem(at.unit, "SORT-RETURN", {}, at.source->head);
  const Label goesOn = at.newLabel();
  at.branchOnNumber(Test::Equal, code, 16, fallThrough, goesOn);
  at.stop({"ending a sort through SORT-RETURN is not modelled"}, {});
  at.bind(goesOn);
}

/// INTO takes the record that was read, which need not fill the area.
bool needsOwnLength(const File& file) {
  return !file.recordLength && file.shortest != file.longest &&
         file.organization != Organization::LineSequential;
}

void moveInto(Lowering& at, FileId file, const syntax::Expr& into, PlaceId length) {
  UnitContext& unit = at.unit;
  const PlaceId record = recordAreaOf(at, file, Role::Sending);
  if (length) {
    const ExprId start = integerOf(unit, 1);
    Place& place = at.program.places[record];
    place.shortenedBy.clear();
    place.sliceStart = start;
    place.sliceLength = readOf(unit, length);
  }
  const ExprId from = readOf(unit, record, unit.locate(into.tokens));
  emitMove(at, from, {placeOf(unit, into)});
}

void addAdvancing(Lowering& at, Effect& effect, const syntax::Advancing& advancing) {
  effect.option = advancing.before ? "BEFORE" : "AFTER";
  const std::string word = advancing.lines ? advancing.lines->text : "";
  const std::string device = deviceOf(at.unit, word);
  if (!advancing.lines ||
      (device != word && (device == "C01" || device == "TOP" || device == "FORMFEED"))) {
    effect.option += " PAGE";
  } else if (device == word) {
    effect.sends.push_back(numberOf(at.unit, *advancing.lines));
  } else if (device == "CSP") {
    effect.sends.push_back(integerOf(at.unit, 0));
  } else {
    throw NotModelled{"advancing to the channel " + device + " is not modelled"};
  }
}

/// On a page, a WRITE without ADVANCING advances by a line.
PhraseTest pageTestOf(Lowering& at, Effect& write) {
  if (write.option.empty()) {
    write.option = "AFTER";
    write.sends.push_back(integerOf(at.unit, 1));
  }
  const ExprId lines = write.sends.size() > 1
                           ? at.program.exprs.add(Expr(at.program.exprs[write.sends.back()]))
                           : ExprId();
  return [&at, file = write.file, lines](Label ended, Label goesOn) {
    advancePage(at, file, lines, ended, goesOn);
  };
}

}  // namespace

void lower(Lowering& at, const syntax::Display& display) {
  if (at.unit.isBuiltIn) {
    return at.stop(
        {"in " + at.unit.source.name + ", " + display.items.front().text + " is not modelled"}, {});
  }
  at.attempt(at.source->head, [&] {
    Effect effect{.kind = EffectKind::Display,
                  .command = deviceOf(at.unit, display.upon),
                  .option = display.noAdvancing ? "NO ADVANCING" : ""};
    for (const std::string_view setting : {"ENVIRONMENT-", "ARGUMENT-", "COMMAND-LINE", "CRT"}) {
      if (effect.command.starts_with(setting)) {
        throw NotModelled{"DISPLAY UPON " + effect.command + " is not modelled"};
      }
    }
    for (const syntax::Expr& item : display.items) {
      effect.sends.push_back(displayedOperand(at.unit, item));
    }
    at.emit(std::move(effect));
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Accept& accept) {
  constexpr std::array<std::string_view, 6> clocks = {"DATE",        "DATE YYYYMMDD", "DAY",
                                                      "DAY YYYYDDD", "DAY-OF-WEEK",   "TIME"};
  at.attempt(at.source->head, [&] {
    const std::string device = deviceOf(at.unit, accept.from);
    const PlaceId into = placeOf(at.unit, accept.into);
    if (std::ranges::count(clocks, accept.from) != 0) {
      at.emit(Effect{.kind = EffectKind::Clock, .command = device, .receives = {into}});
      return;
    }
    const std::string_view variant = at.source->phrases.empty() ? "" : "GUARDED";
    emitRequest(at, {.kind = EffectKind::Accept, .command = device},
                {.command = &knownCommand("ACCEPT", variant)->command,
                 .resource = device.empty() || device == "SYSIPT" ? "SYSIN" : device,
                 .parameters = {{.key = "INTO", .place = into}}});
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Open& open) {
  const bool isReversed =
      std::ranges::any_of(at.unit.file.tokensOf(at.source->head),
                          [](const source::Token& token) { return token.isWord("REVERSED"); });
  FileStatement lowered(at);
  for (const syntax::OpenFile& opened : open.files) {
    lowered.send(EffectKind::Open, opened.file, [&](Effect& effect, Request&, const File&) {
      if (isReversed) throw NotModelled{"OPEN REVERSED is not modelled"};
      effect.command = opened.mode;
    });
    if (const FileId file = findFile(at.unit, opened.file.word)) startPage(at, file);
  }
  lowered.finish();
}

void lower(Lowering& at, const syntax::Close& close) {
  FileStatement lowered(at);
  for (const syntax::CloseFile& closed : close.files) {
    lowered.send(EffectKind::Close, closed.file, [&](Effect& effect, Request&, const File&) {
      if (closed.option == "REEL") throw NotModelled{"CLOSE REEL is not modelled"};
      effect.option = closed.option;
    });
  }
  lowered.finish();
}

void lower(Lowering& at, const syntax::Read& read) {
  FileStatement lowered(at);
  PlaceId length;
  lowered.send(
      read.isReturn ? EffectKind::Sort : EffectKind::Read, read.file,
      [&](Effect& effect, Request& request, const File& file) {
        const bool inSequence =
            read.next || read.previous ||
            at.unit.context.fileFacts[effect.file].control->access == syntax::Access::Sequential;
        effect.command = read.isReturn ? "RETURN" : "";
        effect.option = read.previous ? "PREVIOUS" : inSequence ? "NEXT" : "";
        if (read.isReturn) checkSortGoesOn(at);
        if (!inSequence) request.key = sendKey(at, effect, file, read.key);
        effect.receives.push_back(recordAreaOf(at, effect.file, Role::Receiving));
        length = file.recordLength;
        if (read.into && needsOwnLength(file)) {
          length = placeOfItem(at.unit, at.unit.addCounter("RECORD-LENGTH"));
          request.parameters.push_back({.key = "LENGTH", .lengthOut = length});
        }
        if (length) effect.receives.push_back(length);
        if (inSequence && file.organization == Organization::Relative && !file.keys.empty()) {
          effect.receives.push_back(file.keys.front());
        }
      });
  if (const auto& into = read.into) {
    return lowered.finish([&] { moveInto(at, resolveFile(at.unit, read.file), *into, length); });
  }
  lowered.finish();
}

void lower(Lowering& at, const syntax::Write& write) {
  using enum syntax::WriteVerb;
  UnitContext& unit = at.unit;
  const auto fileOfRecord = [&] {
    const FileId file = unit.facts(resolveItem(unit, write.record)).file;
    if (!file) unit.refuse(write.record.tokens, write.record.text + " is not a file's record");
    return file;
  };
  const EffectKind kind = write.verb == Write     ? EffectKind::Write
                          : write.verb == Rewrite ? EffectKind::Rewrite
                                                  : EffectKind::Sort;
  FileStatement lowered(at);
  PhraseTest endsPage;
  lowered.send(kind, fileOfRecord, [&](Effect& effect, Request&, const File& file) {
    if (write.from) {
      const ExprId from = valueOf(unit, *write.from);
      emitMove(at, from, {placeOf(unit, write.record)});
    }
    if (write.verb == Release) {
      effect.command = "RELEASE";
      checkSortGoesOn(at);
    }
    effect.sends.push_back(valueOf(unit, write.record));
    if (write.advancing) addAdvancing(at, effect, *write.advancing);
    if (write.verb == Write && file.organization == Organization::Relative && !file.keys.empty()) {
      effect.receives.push_back(file.keys.front());
    }
    if (write.verb == Write && unit.context.fileFacts[effect.file].linage) {
      endsPage = pageTestOf(at, effect);
    }
  });
  lowered.finish(nullptr, endsPage);
}

void lower(Lowering& at, const syntax::Delete& statement) {
  FileStatement lowered(at);
  lowered.send(EffectKind::Delete, statement.file, [&](Effect& effect, Request&, const File& file) {
    sendKey(at, effect, file, std::nullopt);
  });
  lowered.finish();
}

void lower(Lowering& at, const syntax::Start& start) {
  FileStatement lowered(at);
  lowered.send(EffectKind::Start, start.file,
               [&](Effect& effect, Request& request, const File& file) {
                 effect.option = relationText(static_cast<Test>(start.relation));
                 request.key = sendKey(at, effect, file, start.key);
               });
  lowered.finish();
}

}  // namespace cobeq::program
