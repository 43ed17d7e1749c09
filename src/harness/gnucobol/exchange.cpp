#include "gnucobol/exchange.hpp"

#include <cstring>

#include "cobeq/base/files.hpp"
#include "cobeq/base/process.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::harness::gnucobol {
namespace {

/// In the order of driver.h.
enum class Event : uint8_t {
  DisplayPart,
  DisplayLine,
  Emptied,
  Written,
  Rewritten,
  Deleted,
  Advanced,  ///< For the record that was just written, as a analysis::Advance.
  ReadBack,  ///< The file's final records follow.
  Kept,
  Called,  ///< Its values follow.
  SentBytes,
  SentNumber,
  SentNull
};

[[noreturn]] void refuseOverwritten() {
  throw InputError({}, "the legacy program overwrote the driver's record of its run",
                   "look for a subscript or pointer that leaves its record");
}

/// The program shares memory with the driver and may have overwritten anything in it.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }
  uint32_t number() {
    uint32_t word = 0;
    std::memcpy(&word, take(sizeof word).data(), sizeof word);
    return word;
  }
  std::string_view text() { return take(number()); }

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) refuseOverwritten();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

void applyChanges(Reader& in, storage::Bytes& image) {
  for (std::string_view bytes = in.text(); !bytes.empty(); bytes = in.text()) {
    image.replace(in.number(), bytes.size(), bytes);
  }
}

/// A number that is in no item takes the format that the request has for it.
storage::Bytes bytesOfNumber(const analysis::Decision& decision, program::RequestId request,
                             size_t parameter, std::string_view digits, uint32_t scale) {
  const analysis::Wiring& wiring = decision.ports->wiring[request];
  const std::optional<uint32_t> member = wiring.port ? wiring.sends[parameter] : std::nullopt;
  if (!member) return {};
  const analysis::Shape& shape =
      decision.ports->shapes[decision.ports->all[wiring.port].sends[*member].shape];
  const std::vector<uint32_t>& layouts = wiring.sendLayouts[parameter];
  const analysis::Field& field =
      shape.layouts[layouts.empty() ? 0 : layouts.front()].parts.front().field;
  if (digits.size() <= scale) refuseOverwritten();
  std::string number(digits.substr(digits.starts_with('+') ? 1 : 0));
  number.insert(number.size() - scale, ".");
  auto bytes = encode(*decision.program, field, formats::text(number));
  return std::holds_alternative<storage::Bytes>(bytes) ? std::get<storage::Bytes>(std::move(bytes))
                                                       : number;
}

/// Turns the driver's events into what a run has left behind.
class Effects {
 public:
  /// A file that the run has not opened keeps the records of `last`.
  Effects(const analysis::Decision& decision, const Call& last, analysis::Observed& observed)
      : decision_(decision), observed_(observed) {
    observed_.files = last.staged.files;
  }

  void read(Reader events) {
    while (!events.atEnd()) {
      const auto event = static_cast<Event>(events.number());
      const uint32_t subject = events.number();
      const uint32_t number = events.number();
      const std::string_view bytes = events.text();
      if (event <= Event::DisplayLine) {
        if (!lineIsOpen_) observed_.displayed.emplace_back();
        observed_.displayed.back() += bytes;
        lineIsOpen_ = event == Event::DisplayPart;
      } else if (event <= Event::Kept) {
        if (subject >= observed_.files.size()) refuseOverwritten();
        addToFile(event, program::FileId(subject),
                  {.bytes = storage::Bytes(bytes), .number = number});
      } else {
        addToCalls(event, subject, number, bytes);
      }
    }
  }

 private:
  void addToFile(Event event, program::FileId file, analysis::Buffer record) {
    if (event == Event::Emptied) {
      std::erase_if(observed_.changes,
                    [&](const analysis::Change& old) { return old.file == file; });
    } else if (event == Event::Advanced) {
      if (observed_.changes.empty()) refuseOverwritten();
      Reader motion(record.bytes);
      observed_.changes.back().advance = {motion.number(), motion.number() != 0,
                                          motion.number() != 0, motion.number()};
    } else if (event == Event::ReadBack) {
      observed_.files[file].clear();
    } else if (event == Event::Kept) {
      observed_.files[file].push_back(std::move(record));
    } else {
      const program::EffectKind verb = event == Event::Written     ? program::EffectKind::Write
                                       : event == Event::Rewritten ? program::EffectKind::Rewrite
                                                                   : program::EffectKind::Delete;
      observed_.changes.push_back({.file = file, .verb = verb, .record = std::move(record)});
    }
  }

  void addToCalls(Event event, uint32_t subject, uint32_t scale, std::string_view bytes) {
    const program::Program& program = *decision_.program;
    std::vector<analysis::Sent>& calls = observed_.calls;
    if (event == Event::Called) {
      if (subject >= program.requests->all.size()) refuseOverwritten();
      calls.push_back({program::RequestId(subject)});
      return calls.back().values.resize(requestOf(program, calls.back().request).parameters.size());
    }
    if (calls.empty() || subject >= calls.back().values.size()) refuseOverwritten();
    analysis::Buffer& value = calls.back().values[subject];
    value.isNull = event == Event::SentNull;
    value.bytes = event == Event::SentNumber
                      ? bytesOfNumber(decision_, calls.back().request, subject, bytes, scale)
                      : storage::Bytes(bytes);
  }

  const analysis::Decision& decision_;
  analysis::Observed& observed_;
  bool lineIsOpen_ = false;
};

void runDriver(const Batch& batch) {
  writeFile(batch.folder / "requests", driverInputOf(batch));
  // The driver limits each fixture by itself.
  const ProcessResult result = runProcess(
      {{std::filesystem::absolute(batch.program).string()}, batch.folder}, std::chrono::hours(240));
  if (result.end.succeeded()) return;
  throw InputError({}, "the legacy driver " + describe(result.end) + "\n" + result.errors,
                   "check that programs may run in the temporary folder and that it has room, or "
                   "set TMPDIR to another");
}

}  // namespace

void run(const Batch& batch, const std::function<void(size_t, const Run&)>& observe) {
  runDriver(batch);
  const std::string answers = readFile(batch.folder / "answers");
  std::filesystem::remove_all(batch.folder);
  // Each image is sent as its changes from the one before it.
  storage::Bytes after(batch.areas.imageSize, '\0');
  Reader in(answers);
  for (size_t index = 0; index < batch.trials.size(); ++index) {
    Run one;
    one.ending = static_cast<Ending>(in.number());
    one.code = static_cast<int32_t>(in.number());
    one.message = in.text();
    if (one.hasAnswered()) {
      Observation& seen = one.seen;
      applyChanges(in, after);
      const storage::Bytes before = after;
      applyChanges(in, after);
      for (const Area& area : batch.areas.all) {
        seen.extents.push_back({area.region, 0, before.substr(area.place, area.size),
                                after.substr(area.place, area.size)});
      }
      Effects(batch.decision, batch.trials[index]->calls.back(), seen.effects)
          .read(Reader(in.text()));
      if (one.ending == Ending::Abended) {
        seen.abend = fromLatin1(trimTrailingSpaces(one.message));
        seen.effects.files = {};
      } else {
        seen.returnCode = formats::number(one.code);
      }
      for (uint32_t count = in.number(); count != 0; count = in.number()) {
        one.probes[in.number()] = count;
      }
    }
    observe(index, one);
  }
}

}  // namespace cobeq::harness::gnucobol
