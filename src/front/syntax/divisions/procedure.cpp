// The procedure division: its header, declaratives, sections and paragraphs.
#include <utility>

#include "divisions/divisions.hpp"
#include "pieces.hpp"
#include "statements/sentences.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

class ProcedureReader {
 public:
  ProcedureReader(Parsing& parsing, uint32_t at, Program& program)
      : parsing_(parsing), program_(program), sentences_(parsing, program), at_(at) {}

  uint32_t read() {
    const uint32_t begin = at_;
    readHeader();
    program_.procedure.header = {begin, at_};
    while (!startsOrEndsProgram(parsing_, at_)) {
      if (!readDeclarativesMark() && !readParagraphHeader()) readSentence();
    }
    if (inDeclaratives_) {
      parsing_.error(program_.declaratives.begin, "the DECLARATIVES have no end",
                     "write END DECLARATIVES. after their last paragraph");
    }
    program_.procedure.tokens = {begin, at_};
    return at_;
  }

 private:
  void readHeader() {
    const TokenRange piece{at_, sentences_.pieceEnd(at_)};
    try {
      readProcedureHeader(parsing_, piece, program_);
    } catch (const Mismatch& mismatch) {
      parsing_.report(mismatch, piece);
    }
    at_ = takePeriod(parsing_, piece.end);
  }

  bool readDeclarativesMark() {
    const bool ends = parsing_.at(at_) == T::END;
    const uint32_t word = ends ? at_ + 1 : at_;
    if (parsing_.at(word) != T::DECLARATIVES) return false;
    if (ends != inDeclaratives_ || (!ends && !program_.paragraphs.empty())) {
      parsing_.error(at_, "DECLARATIVES are out of place here",
                     "they start right after the division's header, and end once");
    }
    if (!ends) program_.declaratives.begin = at_;
    at_ = takePeriod(parsing_, word + 1);
    program_.declaratives.end = at_;
    inDeclaratives_ = !ends;
    needsParagraph_ = true;
    return true;
  }

  bool readParagraphHeader() {
    if (!isAny(parsing_.at(at_), T::Word, T::Integer)) return false;
    const T next = parsing_.at(at_ + 1);
    const bool lacksPeriod = parsing_.tokens[at_].inAreaA && (isVerb(next) || next == T::Missing);
    if (!isAny(next, T::Period, T::SECTION) && !lacksPeriod) return false;
    uint32_t end = at_ + 1;
    if (next == T::SECTION) end += parsing_.at(end + 1) == T::Integer ? 2 : 1;  // Its segment.
    end = takePeriod(parsing_, end);
    program_.paragraphs.push_back({.name = parsing_.tokens[at_].text,
                                   .isSection = next == T::SECTION,
                                   .declarative = inDeclaratives_,
                                   .header = {at_, end}});
    if (parsing_.at(end) == T::USE) {
      const Use& use = program_.paragraphs.back().use.emplace(readUse(end));
      end = use.tokens.end;
    }
    program_.paragraphs.back().tokens = {at_, end};
    at_ = end;
    needsParagraph_ = false;
    return true;
  }

  Use readUse(uint32_t begin) {
    Use use;
    uint32_t at = begin;
    for (; parsing_.at(at) != T::Period && !sentences_.interruptsSentence(at); ++at) {
      const std::string word(parsing_.word(at));
      use.debugging = use.debugging || word == "DEBUGGING";
      use.reporting = use.reporting || word == "REPORTING";
      use.global = use.global || word == "GLOBAL";
      if (use.debugging || use.reporting) continue;
      if (isAny(parsing_.at(at), T::INPUT, T::OUTPUT, T::I_O, T::EXTEND)) use.mode = word;
      if (parsing_.at(at) == T::Word && word != "STANDARD") {
        use.files.push_back({word, {}, {at, at + 1}});
      }
    }
    use.tokens = {begin, takePeriod(parsing_, at)};
    return use;
  }

  void readSentence() {
    Sentence sentence = sentences_.read(at_);
    const uint32_t begin = std::exchange(at_, sentence.tokens.end);
    if (!sentence.hasPeriod) parsing_.assumePeriodAfter(at_ - 1);
    if (needsParagraph_ && sentence.statements.empty()) return;
    if (std::exchange(needsParagraph_, false)) {
      program_.paragraphs.push_back(
          {.declarative = inDeclaratives_, .header = {begin, begin}, .tokens = {begin, begin}});
    }
    Paragraph& paragraph = program_.paragraphs.back();
    paragraph.tokens.end = at_;
    if (!sentence.statements.empty()) paragraph.sentences.push_back(std::move(sentence));
  }

  Parsing& parsing_;
  Program& program_;
  SentenceReader sentences_;
  uint32_t at_;
  bool inDeclaratives_ = false;
  bool needsParagraph_ = true;
};

}  // namespace

uint32_t readProcedure(Parsing& parsing, uint32_t at, Program& program) {
  if (parsing.at(at) == T::PROCEDURE) return ProcedureReader(parsing, at, program).read();
  program.procedure = {{at, at}, {at, at}};
  return at;
}

}  // namespace cobeq::syntax
