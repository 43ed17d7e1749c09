// DISPLAY, ACCEPT and the file statements, as Effects.
#include <algorithm>
#include <array>
#include <string_view>

#include "lowering.hpp"
#include "names.hpp"
#include "operands.hpp"
#include "text.hpp"

namespace cobeq::program {
namespace {

/// The device that a mnemonic name stands for; any other word is itself.
std::string deviceOf(const UnitContext& unit, const std::string& word) {
  const std::vector<syntax::Mnemonic>& mnemonics = unit.source.configuration.mnemonics;
  const auto found = std::ranges::find(mnemonics, word, &syntax::Mnemonic::name);
  return found == mnemonics.end() || word.empty() ? word : found->device;
}

/// One file statement's request, with the declaratives that may run after it.
class Request {
 public:
  explicit Request(Lowering& at) : at_(at), unit_(at.unit), done_(at.newLabel()) {}

  /// `fill` completes the effect, and may emit what comes before it.
  void send(EffectKind kind, const std::function<FileId()>& findFile,
            const std::function<void(Effect&, const File&)>& fill, const std::string& mode = {}) {
    FileId id;
    try {
      id = findFile();
      const FileFacts& facts = unit_.context.fileFacts[id];
      if (!facts.unmodelled.reason.empty()) throw NotModelled(facts.unmodelled);
      const File file = at_.program.files[id];
      Effect effect{.kind = kind, .file = id};
      fill(effect, file);
      if (file.status) effect.receives.push_back(file.status);
      if (const auto& extended = facts.control->extendedStatus) {
        effect.receives.push_back(placeOfItem(unit_, resolveItem(unit_, *extended)));
      }
      if (hasDeclaratives(id, mode)) effect.diversion = placeOfItem(unit_, diversionOf(at_));
      at_.emit(std::move(effect));
    } catch (const NotModelled& cause) {
      std::vector<PlaceId> hidden;
      if (hasDeclaratives(id, mode)) hidden.push_back(placeOfItem(unit_, diversionOf(at_)));
      if (id && at_.program.files[id].status) hidden.push_back(at_.program.files[id].status);
      at_.stop(cause, at_.source->head, {}, hidden);
    }
    if (hasDeclaratives(id, mode)) divert(id, mode);
  }

  void send(EffectKind kind, const syntax::Name& file,
            const std::function<void(Effect&, const File&)>& fill, const std::string& mode = {}) {
    send(
        kind, [&] { return resolveFile(unit_, file); }, fill, mode);
  }

  /// A statement whose declarative has run takes none of its phrases.
  void finish(const std::function<void()>& onSuccess = nullptr) {
    lowerPhrases(at_, onSuccess);
    at_.bind(done_);
  }

 private:
  /// One for the file itself, else those for the modes that it may be open in.
  std::vector<ParagraphId> declarativesOf(FileId file, const std::string& mode) const {
    std::vector<ParagraphId> sections;
    for (const ParagraphId section : at_.handlers.declaratives) {
      const syntax::Use use = at_.facts(section).source->use.value_or(syntax::Use());
      if (file &&
          std::ranges::count(use.files, at_.program.files[file].name, &syntax::Name::word) != 0) {
        return {section};
      }
      if (!file || use.reporting || (use.files.empty() && (mode.empty() || mode == use.mode))) {
        sections.push_back(section);
      }
    }
    return sections;
  }

  std::vector<Label> globalDeclarativesOf(FileId file) const {
    std::vector<Label> labels;
    for (const UnitContext* around = unit_.container; around != nullptr;
         around = around->container) {
      for (const auto& [name, label] : around->globalDeclaratives) {
        if (!file || name.empty() || name == at_.program.files[file].name) labels.push_back(label);
      }
    }
    return labels;
  }

  bool hasDeclaratives(FileId file, const std::string& mode) const {
    return !declarativesOf(file, mode).empty() || !globalDeclarativesOf(file).empty();
  }

  void divert(FileId file, const std::string& mode) {
    const Label failed = at_.newLabel();
    const Label passed = at_.newLabel();
    const ExprId diversion = readOf(unit_, diversionOf(at_));
    at_.branchInternally(Test::NotEqual, diversion, integerOf(unit_, 0), failed, passed);
    at_.bind(failed);
    const std::vector<ParagraphId> sections = declarativesOf(file, mode);
    std::vector<Label> labels(sections.size());
    for (Label& label : labels) label = at_.newLabel();
    const bool isCertain =
        sections.size() == 1 &&
        (!mode.empty() ||
         !at_.facts(sections[0]).source->use.value_or(syntax::Use()).files.empty());
    if (!isCertain) {
      std::vector<Label> alternatives = globalDeclarativesOf(file);
      alternatives.insert(alternatives.end(), labels.begin(), labels.end());
      alternatives.push_back(passed);
      at_.stop({"a declarative that is GLOBAL or goes by the open mode is not modelled"}, {},
               alternatives);
    }
    for (size_t index = 0; index < sections.size(); ++index) {
      at_.bind(labels[index]);
      at_.emit(Perform{sections[index], at_.program.paragraphs[sections[index]].last});
      at_.jump(at_.source->phrases.empty() && at_.source->verb != "READ" ? passed : done_);
    }
    at_.bind(passed);
  }

  Lowering& at_;
  UnitContext& unit_;
  Label done_;
};

/// The file's longest record, as a group unless it is the only one.
PlaceId recordAreaOf(Lowering& at, FileId file, Role role) {
  const std::vector<ItemId> records = at.unit.context.fileFacts[file].records;
  if (records.empty())
    throw NotModelled{"the file " + at.program.files[file].name + " has no record"};
  for (const ItemId record : records) {
    const std::string& reason = at.program.items[record].unmodelled;
    if (!reason.empty()) throw NotModelled{reason, at.unit.facts(record).missingCopybook};
  }
  if (records.size() == 1 && role == Role::Sending) return placeOfItem(at.unit, records[0], role);
  const ItemId longest =
      std::ranges::max(records, {}, [&](ItemId record) { return at.program.items[record].size; });
  const PlaceId id = extentPlace(at.unit, longest);
  if (records.size() > 1)
    at.program.places[id].format = at.unit.groupFormat(at.program.places[id].size);
  return id;
}

void sendKey(Lowering& at, Effect& effect, const File& file,
             const std::optional<syntax::Expr>& key) {
  if (key) return effect.sends.push_back(valueOf(at.unit, *key));
  if (!file.keys.empty()) effect.sends.push_back(readOf(at.unit, file.keys.front()));
}

void moveInto(Lowering& at, FileId file, const syntax::Expr& into) {
  UnitContext& unit = at.unit;
  const PlaceId record = recordAreaOf(at, file, Role::Sending);
  if (const PlaceId length = at.program.files[file].recordLength) {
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

}  // namespace

void lower(Lowering& at, const syntax::Display& display) {
  at.attempt(at.source->head, [&] {
    Effect effect{.kind = EffectKind::Display,
                  .command = deviceOf(at.unit, display.upon),
                  .option = display.noAdvancing ? "NO ADVANCING" : ""};
    for (const std::string_view setting : {"ENVIRONMENT-", "ARGUMENT-", "COMMAND-LINE", "CRT"}) {
      if (effect.command.starts_with(setting)) {
        throw NotModelled{"DISPLAY UPON " + effect.command + " is not modelled"};
      }
    }
    for (const syntax::Expr& item : display.items) effect.sends.push_back(valueOf(at.unit, item));
    at.emit(std::move(effect));
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Accept& accept) {
  constexpr std::array<std::string_view, 6> clocks = {"DATE",        "DATE YYYYMMDD", "DAY",
                                                      "DAY YYYYDDD", "DAY-OF-WEEK",   "TIME"};
  at.attempt(at.source->head, [&] {
    const bool isClock = std::ranges::count(clocks, accept.from) != 0;
    at.emit(Effect{.kind = isClock ? EffectKind::Clock : EffectKind::Accept,
                   .command = deviceOf(at.unit, accept.from),
                   .receives = {placeOf(at.unit, accept.into)}});
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Open& open) {
  Request request(at);
  for (const syntax::OpenFile& opened : open.files) {
    request.send(
        EffectKind::Open, opened.file,
        [&](Effect& effect, const File&) { effect.command = opened.mode; }, opened.mode);
  }
  request.finish();
}

void lower(Lowering& at, const syntax::Close& close) {
  Request request(at);
  for (const syntax::CloseFile& closed : close.files) {
    request.send(EffectKind::Close, closed.file, [&](Effect& effect, const File&) {
      if (closed.option == "REEL") throw NotModelled{"CLOSE REEL is not modelled"};
      effect.option = closed.option;
    });
  }
  request.finish();
}

void lower(Lowering& at, const syntax::Read& read) {
  Request request(at);
  request.send(
      read.isReturn ? EffectKind::Sort : EffectKind::Read, read.file,
      [&](Effect& effect, const File& file) {
        const bool inSequence =
            read.next || read.previous ||
            at.unit.context.fileFacts[effect.file].control->access == syntax::Access::Sequential;
        effect.command = read.isReturn ? "RETURN" : "";
        effect.option = read.previous ? "PREVIOUS" : inSequence ? "NEXT" : "";
        if (!inSequence) sendKey(at, effect, file, read.key);
        effect.receives.push_back(recordAreaOf(at, effect.file, Role::Receiving));
        if (file.recordLength) effect.receives.push_back(file.recordLength);
        if (inSequence && file.organization == Organization::Relative && !file.keys.empty()) {
          effect.receives.push_back(file.keys.front());
        }
      });
  if (const auto& into = read.into) {
    return request.finish([&] { moveInto(at, resolveFile(at.unit, read.file), *into); });
  }
  request.finish();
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
  Request request(at);
  request.send(kind, fileOfRecord, [&](Effect& effect, const File& file) {
    if (unit.context.fileFacts[effect.file].description->linage) {
      throw NotModelled{"writing a file with a LINAGE clause is not modelled"};
    }
    if (write.from) {
      const ExprId from = valueOf(unit, *write.from);
      emitMove(at, from, {placeOf(unit, write.record)});
    }
    if (write.verb == Release) effect.command = "RELEASE";
    effect.sends.push_back(valueOf(unit, write.record));
    if (write.advancing) addAdvancing(at, effect, *write.advancing);
    if (write.verb == Write && file.organization == Organization::Relative && !file.keys.empty()) {
      effect.receives.push_back(file.keys.front());
    }
  });
  request.finish();
}

void lower(Lowering& at, const syntax::Delete& statement) {
  Request request(at);
  request.send(EffectKind::Delete, statement.file,
               [&](Effect& effect, const File& file) { sendKey(at, effect, file, std::nullopt); });
  request.finish();
}

void lower(Lowering& at, const syntax::Start& start) {
  Request request(at);
  request.send(EffectKind::Start, start.file, [&](Effect& effect, const File& file) {
    effect.option = relationText(static_cast<Test>(start.relation));
    sendKey(at, effect, file, start.key);
  });
  request.finish();
}

void lower(Lowering& at, const syntax::Sort& sort) {
  UnitContext& unit = at.unit;
  if (!findFile(unit, sort.subject.text) && !lookUp(unit, sort.subject.text).empty()) {
    return at.stop({"SORT of a table is not modelled"}, at.source->head);
  }
  const syntax::Name name{.word = sort.subject.text, .tokens = sort.subject.tokens};
  Request request(at);
  request.send(EffectKind::Sort, name, [&](Effect& effect, const File&) {
    effect.command = sort.merge ? "MERGE" : "SORT";
    effect.receives.push_back(placeOfItem(unit, resolveItem(unit, "SORT-RETURN", {}, name.tokens)));
  });
  // The files of USING and GIVING are opened, read or written, and closed.
  for (const auto& [files, command] :
       {std::pair(&sort.inputFiles, "USING"), {&sort.outputFiles, "GIVING"}}) {
    const std::string phrase = command;
    for (const syntax::Name& file : *files) {
      request.send(EffectKind::Sort, file, [&](Effect& effect, const File&) {
        effect.command = phrase;
        effect.receives.push_back(recordAreaOf(at, effect.file, Role::Receiving));
      });
    }
    const auto& procedure = phrase == "USING" ? sort.inputProcedure : sort.outputProcedure;
    if (procedure) at.attempt({}, [&] { at.emit(resolveRange(at, *procedure)); });
  }
  request.finish();
}

}  // namespace cobeq::program
