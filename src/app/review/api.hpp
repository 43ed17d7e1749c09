// What the page can ask and do, apart from HTTP.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/app/review/review.hpp"
#include "cobeq/ledger/record_entry.hpp"
#include "reading.hpp"

namespace cobeq::review {

/// Any thread may call it. Bad requests, and files that cannot be read, throw an InputError.
class Api {
 public:
  Api(const ReviewOptions& options, const Console& console);

  /// The answer to POST api/NAME.
  formats::Object answer(std::string_view name, const formats::Object& request);
  /// Of the files as they are now.
  std::vector<report::Assessment> assessments() const;
  size_t recorded() const { return recorded_; }

 private:
  formats::Object listDecisions(const formats::Object& request);
  formats::Object showDecision(const formats::Object& request);
  formats::Object showRule(const formats::Object& request);
  formats::Object showFailures(const formats::Object& request);
  formats::Object showOutcomes(const formats::Object& request);
  formats::Object listComments(const formats::Object& request);
  formats::Object showAmendable(const formats::Object& request);
  formats::Object tellStamp(const formats::Object& request);
  formats::Object whatIf(const formats::Object& request);
  formats::Object preview(const formats::Object& request);
  formats::Object record(const formats::Object& request);

  size_t indexOf(const formats::Object& request) const;
  /// Of the request's decision, as its files are now.
  std::shared_ptr<const Reading> readingOf(const formats::Object& request);
  ledger::Proposal proposalOf(const formats::Object& request, const Reading& reading) const;

  const ReviewOptions& options_;
  const Console& console_;
  std::vector<std::filesystem::path> paths_;
  std::vector<std::string> names_;
  std::mutex readingsMutex_;
  std::vector<std::shared_ptr<const Reading>> readings_;
  std::mutex recordingMutex_;
  std::atomic<size_t> recorded_ = 0;
};

}  // namespace cobeq::review
