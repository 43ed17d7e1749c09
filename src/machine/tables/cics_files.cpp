// The file control commands of CICS, on a file with unique keys.
#include <algorithm>

#include "files/records.hpp"
#include "ops/operations.hpp"
#include "tables/cics_records.hpp"

namespace cobeq::machine {
namespace {

using sql::Verb;

// The RESP2 values of INVREQ.
constexpr int keyDiffers = 23;
constexpr int readsBackInGenericBrowse = 24;
constexpr int wrongKeyLength = 26;
constexpr int alreadyHeld = 28;
constexpr int rewritesUnheld = 30;
constexpr int deletesUnheld = 31;
constexpr int alreadyBrowsing = 33;
constexpr int readsOutsideBrowse = 34;
constexpr int endsNoBrowse = 35;
constexpr int resetsNoBrowse = 36;
constexpr int readsBackOutsideBrowse = 41;

TableAnswer invalidRequest(int reason) { return {"INVREQ", reason}; }

class FileCommand {
 public:
  FileCommand(Run& run, const TableRequest& asked)
      : run_(run),
        asked_(asked),
        id_(asked.statement.table),
        file_(tableOf(run, id_).record),
        state_(stateOf(run, id_)),
        records_(run, id_) {}

  TableAnswer execute() {
    const Verb verb = asked_.statement.verb;
    if (verb == Verb::Unlock) state_.held = nullptr;
    if (verb == Verb::EndBrowse && !std::exchange(state_.browse, {}))
      return invalidRequest(endsNoBrowse);
    if (verb == Verb::Unlock || verb == Verb::EndBrowse) return {};
    if (verb == Verb::Rewrite) return rewrite();
    const std::optional<size_t> field = positionOf("RIDFLD");
    if (!field) return eraseHeld();
    key_ = asked_.sent[*field].extent;
    key_.size = std::min(key_.size, file_.keyLength);
    if (key_.size < file_.keyLength && !has("GENERIC") && verb < Verb::ReadNext) {
      if (!asked_.request.parameters[*field].length)
        run_.unsupported("a RIDFLD that is shorter than its file's key is not modelled");
      return invalidRequest(wrongKeyLength);
    }
    if (verb == Verb::Read) return read();
    if (verb == Verb::Write) return write();
    if (verb == Verb::Erase) return erase();
    return verb < Verb::ReadNext ? startBrowse(verb == Verb::ResetBrowse)
                                 : readOn(verb == Verb::ReadNext ? 1 : -1, *field);
  }

 private:
  bool has(std::string_view option) const { return hasOption(asked_.request, option); }

  std::optional<size_t> positionOf(std::string_view key) const {
    const program::Parameter* parameter = parameterOf(asked_.request, key);
    return parameter != nullptr
               ? std::optional<size_t>(parameter - asked_.request.parameters.data())
               : std::nullopt;
  }

  const Delivery* wishedRecord() const {
    const std::optional<size_t> into = positionOf("INTO");
    return into ? asked_.wishFor(*into) : nullptr;
  }

  void give(TableAnswer& answer, std::string_view key, Extent bytes,
            std::optional<uint32_t> layout = 0) const {
    const std::optional<size_t> at = positionOf(key);
    const std::optional<uint32_t> member = at ? asked_.wiring.receives[*at] : std::nullopt;
    if (!member) return;
    answer.deliveries.push_back({*member, 0, heldOf(run_, bytes)});
    answer.deliveries.back().bytes.layout = layout;
  }

  TableAnswer deliver(const RowRef& found) {
    const RowRef record = records_.read(found, wishedRecord());
    const Datum& own = record->cells.front();
    if (has("UPDATE")) state_.held = record;
    TableAnswer answer{.length = own.extent.size};
    const Delivery* wished = wishedRecord();
    if (wished != nullptr && asked_.wish->length && asked_.wish->length->value == own.extent.size &&
        extentOf(run_, wished->bytes).address == own.extent.address)
      answer.length = asked_.wish->length;
    give(answer, "INTO", own.extent, own.layout);
    give(answer, "RIDFLD", keep(run_, keyOf(run_, id_, *record)));
    return answer;
  }

  TableAnswer read() {
    if (has("UPDATE") && state_.held) return invalidRequest(alreadyHeld);
    const RowRef found = records_.find(has("GTEQ") ? Seeking::AtLeast : Seeking::Equal, key_,
                                       asked_.wishesSuccess(), wishedRecord());
    return found ? deliver(found) : TableAnswer{"NOTFND"};
  }

  Datum sentRecord() {
    const std::optional<size_t> from = positionOf("FROM");
    const Extent extent = from ? asked_.sent[*from].extent : Extent();
    if (extent.size < file_.keyOffset + file_.keyLength)
      run_.unsupported("a record that is too short for its key is not modelled");
    const std::vector<uint32_t>& layouts = asked_.wiring.sendLayouts[from.value_or(0)];
    return {.kind = sql::Kind::Text,
            .extent = extent,
            .layout = layouts.size() == 1 ? std::optional(layouts.front()) : std::nullopt};
  }

  bool holdsKey(const Datum& record, Extent key) {
    const bool holds =
        run_.decide(Assumption::Safe,
                    isSameKey(run_, {record.extent.address + file_.keyOffset, key.size}, key));
    if (!holds && file_.isKeyGuessed)
      run_.unsupported("a record of " + file_.name +
                       " does not have its key where that is taken to be, which `keys` can say");
    return holds;
  }

  /// A file that is not recoverable keeps each change at once.
  TableAnswer changed() {
    if (file_.keepsRolledBack) state_.committed = state_.current;
    return {};
  }

  TableAnswer write() {
    const Datum record = sentRecord();
    if (!holdsKey(record, key_)) return invalidRequest(keyDiffers);
    if (records_.find(Seeking::Equal, key_, asked_.wishes("DUPREC"))) return {"DUPREC"};
    insertRow(run_, id_, {record});
    return changed();
  }

  TableAnswer rewrite() {
    if (!state_.held) return invalidRequest(rewritesUnheld);
    const Datum record = sentRecord();
    const RowRef old = currentRow(run_, id_, std::exchange(state_.held, nullptr)->id);
    if (!old || !holdsKey(record, keyOf(run_, id_, *old)))
      run_.unsupported("a REWRITE that changes the key of its record is not modelled");
    updateRow(run_, id_, *old, {record});
    return changed();
  }

  TableAnswer eraseHeld() {
    const RowRef old =
        state_.held ? currentRow(run_, id_, std::exchange(state_.held, nullptr)->id) : nullptr;
    if (!old) return invalidRequest(deletesUnheld);
    eraseRow(run_, id_, *old);
    return changed();
  }

  TableAnswer erase() {
    int count = 0;
    while (const RowRef found =
               records_.find(Seeking::Equal, key_, count == 0 && asked_.wishesSuccess())) {
      if (state_.held && state_.held->id == found->id)
        run_.unsupported("a DELETE by the key of a record that is held for update is not modelled");
      eraseRow(run_, id_, *found);
      ++count;
    }
    if (count == 0) return {"NOTFND"};
    TableAnswer answer = changed();
    if (const std::optional<size_t> at = positionOf("NUMREC")) {
      const storage::Format& format = run_.program.formatOf(asked_.request.parameters[*at].place);
      const Extent number = reserve(run_, format.size);
      move(run_, operandOf(Number{count, 0, 9}), {number, &format}, UINT32_MAX);
      give(answer, "NUMREC", number);
    }
    return answer;
  }

  bool isPastEnd() const {
    return run_.memory.view(key_).find_first_not_of('\xFF') == ByteView::npos;
  }

  storage::Bytes namedKey(size_t field) const {
    const program::Parameter& parameter = asked_.request.parameters[field];
    const Extent whole = resolve(run_, run_.program.exprs[parameter.value].place).extent;
    return storage::Bytes(run_.memory.view(whole).substr(0, file_.keyLength));
  }

  TableAnswer startBrowse(bool isReset) {
    if (state_.browse.has_value() != isReset)
      return invalidRequest(isReset ? resetsNoBrowse : alreadyBrowsing);
    if (!isPastEnd() && !records_.find(has("EQUAL") ? Seeking::Equal : Seeking::AtLeast, key_,
                                       asked_.wishesSuccess())) {
      return {"NOTFND"};
    }
    const size_t field = positionOf("RIDFLD").value_or(0);
    const bool isItem =
        static_cast<bool>(run_.program.exprs[asked_.request.parameters[field].value].place);
    state_.browse = {key_, isItem ? namedKey(field) : storage::Bytes(run_.memory.view(key_)), 0,
                     has("GENERIC")};
    return {};
  }

  /// A browse that turns, or whose RIDFLD has changed, goes to the record that RIDFLD names.
  TableAnswer readOn(int direction, size_t field) {
    if (!state_.browse)
      return invalidRequest(direction > 0 ? readsOutsideBrowse : readsBackOutsideBrowse);
    Browse& browse = *state_.browse;
    if (browse.isGeneric && direction < 0) return invalidRequest(readsBackInGenericBrowse);
    const bool isUnmoved = namedKey(field) == browse.named;
    if (browse.isGeneric && !isUnmoved)
      run_.unsupported("a generic browse whose RIDFLD has changed is not modelled");

    const Extent from = isUnmoved ? browse.key : key_;
    const bool goesOn = isUnmoved && browse.direction == direction;
    const Seeking seeking = direction > 0           ? (goesOn ? Seeking::Above : Seeking::AtLeast)
                            : goesOn || isPastEnd() ? Seeking::Below
                                                    : Seeking::Equal;
    const RowRef found = records_.find(seeking, from, asked_.wishesSuccess(), wishedRecord());
    if (!found) return {seeking == Seeking::Equal ? "NOTFND" : "ENDFILE"};
    TableAnswer answer = deliver(found);
    const Extent key = keyOf(run_, id_, *found);
    browse = {key, storage::Bytes(run_.memory.view(key).substr(0, key_.size)), direction,
              browse.isGeneric};
    return answer;
  }

  Run& run_;
  const TableRequest& asked_;
  TableId id_;
  const formats::TableRecord& file_;
  TableState& state_;
  CicsRecords records_;
  Extent key_;
};

}  // namespace

TableAnswer useCicsFile(Run& run, const TableRequest& asked) {
  return FileCommand(run, asked).execute();
}

}  // namespace cobeq::machine
