// Which programs a unit calls, and the units that they become.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "context.hpp"

namespace cobeq::program {

/// Nested statements too, in source order.
void forEachStatement(const syntax::Program& program,
                      const std::function<void(const syntax::Statement&)>& visit);
void forEachStatement(const syntax::Paragraph& paragraph,
                      const std::function<void(const syntax::Statement&)>& visit);

/// The names that a CALL's or CANCEL's operand can hold: a literal's, or those that VALUE, MOVE and
/// SET give an item of that name, directly or through other items.
class CalledNames {
 public:
  explicit CalledNames(const syntax::Program& program) : program_(program) {}
  const std::vector<std::string>& of(const syntax::Expr& operand);

 private:
  void collect();

  const syntax::Program& program_;
  bool collected_ = false;
  std::multimap<std::string, const syntax::Expr*> assigned_;
  std::map<std::string, std::vector<std::string>> known_;
};

/// Adds the unit, and those around it, when it is first asked for.
UnitId unitOf(Context& context, uint32_t file, uint32_t indexInFile);

/// Nothing if its source is not at hand.
std::optional<Callee> calleeNamed(UnitContext& caller, const std::string& name);

/// The first error of a callee, as a warning to its caller.
Diagnostic absenceWarning(const std::string& callee, const Diagnostics& diagnostics);

}  // namespace cobeq::program
