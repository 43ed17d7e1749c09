// Runs a decision: concretely, and symbolically for the inputs that are put in as terms.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/machine/observer.hpp"

namespace cobeq::analysis {
struct Observed;
struct Script;
struct Staged;
}  // namespace cobeq::analysis

namespace cobeq::machine {

class JobFiles;
class Journal;
class World;
struct Arrival;
struct Run;

inline constexpr uint64_t defaultStepLimit = 50'000'000;
/// The clock is 16 digits, YYYYMMDDhhmmsscc, put into the region that is none.
inline constexpr program::RegionId clockRegion;
inline constexpr uint32_t clockSize = 16;
/// Holds records and replies until the next reset.
inline constexpr program::RegionId spareRegion(UINT32_MAX - 1);

inline constexpr uint8_t always = UINT8_MAX;

/// Of the rows of a query that its ORDER BY does not tell apart.
enum class RowOrder : uint8_t { AsGiven, Reversed, Rotated };

struct RunOptions {
  Observer* observer = nullptr;
  /// If set: for each instruction, how many more times the observer sees it, or `always`. The run
  /// counts them down, and takes the fast path at 0.
  uint8_t* watched = nullptr;
  Journal* journal = nullptr;
  std::vector<program::InstructionId>* path = nullptr;  ///< Gets each instruction as it starts.
  uint64_t* counts = nullptr;    ///< For each instruction, how often it has started.
  program::InstructionId start;  ///< Of an assumption, which is run before the decision.
  uint64_t stepLimit = defaultStepLimit;
  /// Takes another reading of each working rule, to show whether the answer rests on one.
  bool otherReadings = false;
  RowOrder rowOrder = RowOrder::AsGiven;
  bool displaysValues = false;  ///< DISPLAY shows a valid number in one way under every dialect.
  /// This instruction keeps exact intermediates and compares text in ASCII order, as a rewrite may.
  program::InstructionId modernAt;
};

/// Makes the term of a byte of the input, by the number that `putLazily` gave it.
using LazyTerms = std::function<Tracked(uint32_t)>;

/// One machine serves many runs, one at a time.
class Machine {
 public:
  /// `program` is the decision's own, or an edited copy of it. Both outlive the machine.
  Machine(const analysis::Decision& decision, const program::Program& program);
  explicit Machine(const analysis::Decision& decision) : Machine(decision, *decision.program) {}
  ~Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Says which instructions of an edited copy are not the decision's own from now on, so that the
  /// others can take the fast path.
  void setEdited(std::span<const program::InstructionId> instructions);

  /// Gives it fresh storage. The next run is symbolic if there are `terms`.
  void reset(solver::Terms* terms = nullptr, LazyTerms lazyTerms = {});
  /// Starts another call in place of a reset. WORKING-STORAGE and the files stay as the last run
  /// left them, and its hazards count toward the next. LINKAGE and LOCAL-STORAGE are fresh, and so
  /// are the lists of effects and the count of each port's requests.
  void callAgain();
  void put(program::RegionId region, uint32_t offset, storage::ByteView bytes);
  /// The item holds spaces unless `valid`. `format` outlives the run.
  void putNumber(program::RegionId region, uint32_t offset, const storage::Format& format,
                 const Tracked& units, const Tracked& valid);
  void putByte(program::RegionId region, uint32_t offset, const Tracked& byte);
  /// Numbers the bytes from `first` on. Each gets its term when the run first reads it.
  void putLazily(program::RegionId region, uint32_t offset, storage::ByteView bytes,
                 uint32_t first);
  /// Until the next reset, records and replies come from `world`, which outlives the run. Without
  /// one, files are empty and no reply is given.
  void connect(World& world);
  /// Likewise, from bytes.
  void stage(std::shared_ptr<const analysis::Staged> staged);

  /// For a World: adds these bytes to `spareRegion`, and returns their offset.
  uint32_t hold(storage::ByteView bytes);
  /// For a World: copies bytes of `spareRegion`, with their terms.
  void copyHeld(uint32_t to, uint32_t from, uint32_t size);
  /// For a World: the truth's value. The observer is told that the run has chosen so.
  bool choose(const Tracked& truth);
  /// For a World: ends the run as one that does not end.
  [[noreturn]] void abandon(std::string why);

  const Outcome& run(const RunOptions& options = {});
  /// Runs on whole files, and ignores the assumptions. `counts` is as in RunOptions. The steps are
  /// counted from the last record of a sequential file. Only the outcome and the return code stay.
  const Outcome& runJob(JobFiles& files, std::span<uint64_t> counts, uint64_t stepLimit);

  /// Starts a run, and pauses before its first instruction.
  void start(const RunOptions& options = {});
  /// Goes on until it has made so many steps, and pauses. Returns false if it has ended by then.
  bool runTo(uint64_t steps);
  /// Goes on to the end, with other options.
  const Outcome& finish(const RunOptions& options);
  /// Takes a snapshot of a paused run, which holds until the next `runTo` or `reset`. The run must
  /// not be symbolic, and must have no World.
  void save();
  /// Goes back to the snapshot. It costs as much as the run has written since.
  void restore();
  /// Runs the next instruction of a paused run, and takes it back. The result is equal for two
  /// instructions that leave the same state; in practice for no others. The instruction must
  /// only compute or branch.
  uint64_t tryStep(program::InstructionId modernAt = {});

  /// After a run: an assumption that a reply or record breaks, whether or not the run has read it.
  /// It spoils the run's storage.
  std::optional<uint32_t> brokenAssumption(const analysis::Staged& staged);

  const analysis::Decision& decision() const;
  const Outcome& outcome() const;
  storage::ByteView bytesOf(const analysis::Field& field) const;
  bool isSet(const analysis::Field& field) const;
  /// A number's units, or a text's bytes in runs, with their terms.
  std::vector<Tracked> valuesOf(const analysis::Field& field);
  Integer returnCode() const;
  /// The records and rows that the run started with, and the replies that it took from `given`.
  /// After a run with a World, the tables first get rows that just miss what it has asked for.
  analysis::Staged staged() const;
  /// Adds the run as a call of the script, and makes its requests and tables the script's.
  void addTo(analysis::Script& script) const;
  const std::vector<Arrival>& arrivals() const;
  analysis::Observed observed() const;
  /// The numbers and texts of all that the run wrote and sent, in order, with their terms.
  std::vector<Tracked> effectValues();
  /// The fields of `$written` and `$calls` that are set, in `spareRegion`, keyed by their paths.
  std::vector<analysis::Field> effectFields() const;
  /// Equal for equal answers, and in practice for no others.
  uint64_t digest() const;
  /// Quicker than `digest`, and equal only if that is. It can also differ for equal answers.
  uint64_t fingerprint() const;

 private:
  friend class Journal;
  std::unique_ptr<Run> run_;
};

}  // namespace cobeq::machine
