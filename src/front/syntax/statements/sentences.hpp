// Cuts the procedure division into pieces, and makes sentences of them.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_set>

#include "statements/nesting.hpp"

namespace cobeq::syntax {

/// Whether another program, or the end of one, starts at the token. So does the end of the text.
bool startsOrEndsProgram(const Parsing& parsing, uint32_t at);

class SentenceReader {
 public:
  /// `program` has its data division, which tells data names from paragraph names.
  SentenceReader(Parsing& parsing, Program& program)
      : parsing_(parsing), program_(program), nesting_(parsing) {}

  /// Up to its period, or to the header that shows it to have none.
  Sentence read(uint32_t begin);
  Statement statementIn(TokenRange piece);
  /// Where the piece that starts at `begin` ends.
  uint32_t pieceEnd(uint32_t begin);
  /// Whether the token starts a header even though no period comes before it.
  bool interruptsSentence(uint32_t at);

 private:
  uint32_t readPiece(uint32_t begin);
  bool startsPiece(uint32_t at, uint32_t begin);
  bool isDataName(std::string_view word);
  Action actionOf(TokenRange piece, const std::string& verb);
  Opaque opaque(TokenRange piece, std::string what) const;
  void readWhen(TokenRange piece);

  Parsing& parsing_;
  Program& program_;
  Nesting nesting_;
  std::optional<std::unordered_set<std::string_view>> dataNames_;
};

}  // namespace cobeq::syntax
