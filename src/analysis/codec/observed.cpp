// What a run has left behind, as the `$` keys of `expect`.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/front/program/request.hpp"
#include "codec/tables.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using formats::List;
using formats::Object;
using formats::Value;

const Value* memberOf(const Value* object, std::string_view key) {
  return object != nullptr ? object->member(key) : nullptr;
}

const Value* elementOf(const Value* list, size_t at) {
  const List* elements = list != nullptr ? list->as<List>() : nullptr;
  return elements != nullptr && at < elements->size() ? &(*elements)[at] : nullptr;
}

std::string verbOf(EffectKind kind) {
  return kind == EffectKind::Rewrite ? "REWRITE" : kind == EffectKind::Delete ? "DELETE" : "WRITE";
}

/// The files that some statement opens I-O.
Store<FileId, bool> openedBothWays(const Decision& decision) {
  const Program& program = *decision.program;
  Store<FileId, bool> both(program.files.size());
  for (const FileId id : both.ids()) both[id] = decision.ports->files[id].openMode == "I-O";
  for (const Port& port : decision.ports->all) {
    if (!port.file) continue;
    for (const RequestId id : port.requests) {
      const auto* effect =
          std::get_if<Effect>(&program.instructions[requestOf(program, id).at].operation);
      if (effect != nullptr && effect->command == "I-O") both[port.file] = true;
    }
  }
  return both;
}

/// Text takes the character itself, as its first. It is the same byte in every code page.
Value startedWith(char control, Value line) {
  if (const auto* text = line.as<std::string>()) return formats::text(control + *text);
  if (const std::string* digits = hexDigitsOf(line)) {
    return formats::hex(control + fromHex(*digits).value_or(""));
  }
  return withMembers({{"$starts", formats::text(std::string(1, control))}}, std::move(line));
}

class Reporter {
 public:
  Reporter(const Decision& decision, std::vector<std::string>& unset,
           std::span<const std::string> likeUnset)
      : decision_(decision),
        program_(*decision.program),
        ports_(*decision.ports),
        unset_(unset),
        likeUnset_(likeUnset.begin(), likeUnset.end()) {}

  Object written(const Observed& observed, const Value* like) {
    const Store<FileId, bool> hasVerbs = openedBothWays(decision_);
    Object files;
    for (const FileId id : ports_.files.ids()) {
      if (!ports_.files[id].output) continue;
      const std::string key = keyOf(decision_, id);
      List records;
      Carriage carriage;
      for (const Change& change : observed.changes) {
        if (change.file != id) continue;
        std::string start;
        for (const char control : carriage.leadOf(change.advance)) {
          control == '\n' ? records.push_back(formats::text(std::exchange(start, "")))
                          : start.push_back(control);
        }
        Object marks;
        if (hasVerbs[id]) marks.emplace_back("$verb", formats::text(verbOf(change.verb)));
        std::span<const uint32_t> candidates;
        if (change.request) candidates = ports_.wiring[change.request].recordLayouts;
        records.push_back(record(id, std::move(marks), change.record, candidates,
                                 elementOf(memberOf(like, key), records.size()),
                                 fmt::format("$written.{}[{}]", key, records.size())));
        if (!start.empty()) records.back() = startedWith(start.front(), std::move(records.back()));
      }
      files.emplace_back(key, Value{std::move(records)});
    }
    return files;
  }

  Object finalFiles(const Observed& observed, const Value* like) {
    Object files;
    for (const FileId id : observed.files.ids()) {
      if (!ports_.files[id].isUpdated) continue;
      const std::string key = keyOf(decision_, id);
      List records;
      for (const Buffer& buffer : observed.files[id]) {
        records.push_back(record(id, {}, buffer, {}, elementOf(memberOf(like, key), records.size()),
                                 fmt::format("$files.{}[{}]", key, records.size())));
      }
      files.emplace_back(key, Value{std::move(records)});
    }
    return files;
  }

  List calls(const Observed& observed, const Value* like) {
    List all;
    for (const Sent& sent : observed.calls) {
      if (!ports_.wiring[sent.request].isRecorded) continue;
      all.push_back(
          {call(sent, elementOf(like, all.size()), fmt::format("$calls[{}]", all.size()))});
    }
    return all;
  }

 private:
  /// The fields that nothing has set tell a record's layout too.
  Value withUnsetKeys(Value like, const std::string& path) const {
    auto* fields = std::get_if<Object>(&like.data);
    const std::string prefix = path + ".";
    for (auto at = likeUnset_.lower_bound(prefix);
         fields != nullptr && at != likeUnset_.end() && at->starts_with(prefix); ++at) {
      fields->emplace_back(at->substr(prefix.size()), Value());
    }
    return like;
  }

  /// The layout that the bytes have by themselves, unless `expected` has a key that that lacks.
  const Layout& layoutLike(const Shape& shape, const Buffer& buffer,
                           std::span<const uint32_t> candidates, const Value* expected,
                           const std::string& path) const {
    const Layout& own = layoutFor(decision_, shape, buffer, candidates);
    if (expected == nullptr || shape.layouts.size() == 1 || own.isPlain) return own;
    const Value like = withUnsetKeys(*expected, path);
    const Layout* named = layoutNamedBy(shape, like);
    if (named == nullptr || named->blank.size() < buffer.bytes.size()) return own;
    const bool isAsGood = std::ranges::all_of(*like.as<Object>(), [&](const auto& member) {
      return member.first.starts_with('$') || std::ranges::any_of(own.parts, [&](const Part& part) {
               return part.field.key == member.first;
             });
    });
    const auto keys = std::ranges::count(named->parts, false, &Part::isFiller);
    return isAsGood && keys > std::ssize(*like.as<Object>()) ? own : *named;
  }

  Value value(const Shape& shape, const Layout& layout, const Buffer& buffer,
              const std::string& path) {
    std::vector<std::string> keys;
    Value result = valueOf(program_, shape, layout, buffer, false, keys);
    for (const std::string& key : keys) unset_.push_back(fmt::format("{}.{}", path, key));
    return result;
  }

  Value record(FileId file, Object marks, const Buffer& buffer,
               std::span<const uint32_t> candidates, const Value* like, const std::string& path) {
    const FilePort& port = ports_.files[file];
    const Shape& shape = ports_.shapes[port.output ? port.output : port.input];
    if (program_.files[file].organization == Organization::Relative) {
      marks.emplace_back("$key", formats::number(static_cast<int64_t>(buffer.number)));
    }
    return withMembers(
        std::move(marks),
        value(shape, layoutLike(shape, buffer, candidates, like, path), buffer, path));
  }

  Object call(const Sent& sent, const Value* like, const std::string& path) {
    const Request& request = requestOf(program_, sent.request);
    const Wiring& wiring = ports_.wiring[sent.request];
    if (!wiring.port) return {{"call", formats::text(request.command->name)}};
    const Port& port = ports_.all[wiring.port];
    Object object{{"call", formats::text(port.name)}};
    if (!request.options.empty()) object.emplace_back("options", formats::listOf(request.options));
    for (size_t at = 0; at < std::min(sent.values.size(), wiring.sends.size()); ++at) {
      const std::optional<uint32_t>& position = wiring.sends[at];
      if (!position || (sent.values[at].isNull && followsPointer(program_, request.parameters[at])))
        continue;
      const Member& member = port.sends[*position];
      const Shape& shape = ports_.shapes[member.shape];
      const Buffer& buffer = sent.values[at];
      const std::string inner = fmt::format("{}.{}", path, member.key);
      const Layout& layout =
          layoutLike(shape, buffer, wiring.sendLayouts[at], memberOf(like, member.key), inner);
      if (buffer.isNull) {
        object.emplace_back(member.key, Value());
      } else if (layout.isPlain && !isAllSet(buffer, 0, buffer.bytes.size())) {
        unset_.push_back(inner);
      } else {
        object.emplace_back(member.key, value(shape, layout, buffer, inner));
      }
    }
    return object;
  }

  const Decision& decision_;
  const Program& program_;
  const Ports& ports_;
  std::vector<std::string>& unset_;
  std::set<std::string_view> likeUnset_;
};

class Converter {
 public:
  Converter(const Decision& decision, const storage::CodePage& codePage)
      : decision_(decision), ports_(*decision.ports), codePage_(codePage) {}

  void convert(Object& values) const {
    for (auto& [key, value] : values) {
      if (key == "$files" || key == "$written") {
        inEachList(value, [&](const std::string& name, Value& one) { convertRecord(name, one); });
      } else if (key == "$tables") {
        inEachList(value, [&](const std::string&, Value& row) { convertRow(row); });
      } else if (key == "$replies") {
        inEachList(value, [&](const std::string& name, Value& one) {
          convertMembers(name, &Port::receives, one);
        });
      } else if (auto* list = std::get_if<List>(&value.data)) {
        for (Value& one : *list) convertElement(key, one);
      }
    }
  }

 private:
  template <class Visitor>
  static void inEachList(Value& value, const Visitor& visit) {
    auto* object = std::get_if<Object>(&value.data);
    if (object == nullptr) return;
    for (auto& [name, member] : *object) {
      auto* list = std::get_if<List>(&member.data);
      if (list == nullptr) continue;
      for (Value& one : *list) visit(name, one);
    }
  }

  void convertElement(const std::string& key, Value& one) const {
    const Value* name = one.member("call");
    if (key == "$calls" && name != nullptr && name->as<std::string>() != nullptr) {
      convertMembers(*name->as<std::string>(), &Port::sends, one);
    } else if (key == "$display") {
      one = inLatin1(*decision_.program, {.layouts = {Layout()}}, one, codePage_);
    } else if (auto* earlier = std::get_if<Object>(&one.data);
               earlier != nullptr && key == "$before") {
      convert(*earlier);
    }
  }

  /// Only a text can be in hex.
  void convertRow(Value& row) const {
    auto* cells = std::get_if<Object>(&row.data);
    if (cells == nullptr) return;
    for (auto& [name, cell] : *cells)
      cell = inLatin1(*decision_.program, {.layouts = {Layout()}}, cell, codePage_);
  }

  void convertRecord(const std::string& name, Value& record) const {
    if (const TableId table = tableNamed(decision_, name, true)) {
      const Shape& shape = ports_.shapes[ports_.tables[table].columns.front().shape];
      record = inLatin1(*decision_.program, shape, record, codePage_);
      return;
    }
    for (const FileId id : ports_.files.ids()) {
      const ShapeId shape =
          ports_.files[id].output ? ports_.files[id].output : ports_.files[id].input;
      if (!shape || keyOf(decision_, id) != upperCase(name)) continue;
      record = inLatin1(*decision_.program, ports_.shapes[shape], record, codePage_);
    }
  }

  void convertMembers(const std::string& name, std::vector<Member> Port::*side, Value& one) const {
    auto* object = std::get_if<Object>(&one.data);
    const auto port = std::find_if(ports_.all.begin(), ports_.all.end(), [&](const Port& other) {
      return upperCase(other.name) == upperCase(name);
    });
    if (object == nullptr || port == ports_.all.end()) return;
    for (auto& [key, value] : *object) {
      for (const Member& member : (*port).*side) {
        if (upperCase(member.key) != upperCase(key)) continue;
        value = inLatin1(*decision_.program, ports_.shapes[member.shape], value, codePage_);
      }
    }
  }

  const Decision& decision_;
  const Ports& ports_;
  const storage::CodePage& codePage_;
};

}  // namespace

void Carriage::move(const Advance& advance) {
  pages_ += advance.toPage ? 1 : 0;
  lines_ = advance.toPage ? advance.margin : lines_ + advance.lines;
}

std::string Carriage::leadOf(const Advance& advance) {
  if (!advance.isBefore) move(advance);
  if (!hasPrinted_ && pages_ == 0) lines_ = std::max(lines_, 1U) + advance.margin;
  std::string lead;
  for (uint32_t page = 0; page < pages_; ++page) lead += page == 0 ? "\f" : "\n\f";
  if (pages_ == 0 && lines_ == 0) {
    lead = "\r";
  } else {
    lead.append(pages_ == 0 ? lines_ - 1 : lines_, '\n');
  }
  *this = {};
  hasPrinted_ = true;
  if (advance.isBefore) move(advance);
  return lead;
}

void addObserved(const Decision& decision, const Observed& observed, Object& expect,
                 std::vector<std::string>& unset, const Object* like,
                 std::span<const std::string> likeUnset) {
  const auto counterpart = [&](std::string_view key) {
    return like != nullptr ? find(*like, key) : nullptr;
  };
  Reporter reporter(decision, unset, likeUnset);
  if (Object files = reporter.written(observed, counterpart("$written")); !files.empty()) {
    expect.emplace_back("$written", Value{std::move(files)});
  }
  if (Object files = reporter.finalFiles(observed, counterpart("$files")); !files.empty()) {
    expect.emplace_back("$files", Value{std::move(files)});
  }
  addTableRows(decision, observed.tables, expect, &unset);
  if (decision.ports->recordsCalls) {
    expect.emplace_back("$calls", Value{reporter.calls(observed, counterpart("$calls"))});
  }
  if (!decision.interface.displays) return;
  const storage::CodePage& codePage = decision.program->dialect().codePage;
  const auto lineOf = [&](const storage::Bytes& line) { return lineValue(codePage, line, true); };
  expect.emplace_back("$display", formats::listOf(observed.displayed, lineOf));
}

Object withEffectsInLatin1(const Decision& decision, const Object& values,
                           const storage::CodePage& codePage) {
  Object converted = values;
  Converter(decision, codePage).convert(converted);
  return converted;
}

}  // namespace cobeq::analysis
