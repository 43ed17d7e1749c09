// Which of the source's comments belong to a statement or a paragraph.
#pragma once

#include <string>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::report {

/// Those above it, or else above the test or the ELSE that it is the first statement of.
std::vector<std::string> commentsOfStatement(const program::Program& program,
                                             program::StatementId id);
/// Those above its name.
std::vector<std::string> commentsOfParagraph(const program::Program& program,
                                             program::ParagraphId id);

class CommentTally {
 public:
  void add(const std::vector<std::string>& comments);
  std::vector<std::string> commonestFirst();

 private:
  std::vector<std::pair<std::string, size_t>> counts_;
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace cobeq::report
