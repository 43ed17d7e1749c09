// The requests of one file statement, with the declaratives that may run after each.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lower/operands.hpp"
#include "requests/requests.hpp"

namespace cobeq::program {

class FileStatement {
 public:
  /// Completes the effect and its request, and may emit what comes before them.
  using Filler = std::function<void(Effect&, Request&, const File&)>;

  explicit FileStatement(Lowering& at) : at_(at), unit_(at.unit), done_(at.newLabel()) {}

  /// `mode` is the one that a sort opens the file in, if it does.
  void send(EffectKind kind, const std::function<FileId()>& findFile, const Filler& fill,
            const std::string& mode = {});
  void send(EffectKind kind, const syntax::Name& file, const Filler& fill,
            const std::string& mode = {});

  /// A statement whose declarative has run takes none of its phrases.
  void finish(const std::function<void()>& onSuccess = nullptr, const PhraseTest& test = nullptr);

 private:
  /// Where a failure can go: to a declarative, or just past the statement's phrases. Its name is
  /// its Handler's.
  struct Route {
    std::string name;
    ParagraphId section;
    bool isOutside = false;  ///< It leads to a program around the decision, which does not run.
  };

  bool hasSequel(FileId file) const;
  std::vector<Route> routesOf(FileId file, const std::string& mode) const;
  void divert(FileId file, const std::vector<Route>& routes);

  Lowering& at_;
  UnitContext& unit_;
  Label done_;
};

/// The file's longest record, as a group unless it is the only one.
PlaceId recordAreaOf(Lowering& at, FileId file, Role role);

// linage.cpp
/// Declares the LINAGE-COUNTER of a file that has the clause. It may throw NotModelled.
void declareLinage(UnitContext& unit, FileId file);
/// After an OPEN: starts the first page.
void startPage(Lowering& at, FileId file);
/// After a WRITE: counts its `lines`, or starts a page if there are none, and goes to `ended` if
/// the write has met the end of the page, else to `goesOn`.
void advancePage(Lowering& at, FileId file, ExprId lines, Label ended, Label goesOn);

}  // namespace cobeq::program
