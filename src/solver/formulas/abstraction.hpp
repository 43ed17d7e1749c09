// Formulas as a linear problem for Z3 that has all their solutions, and may have more. Lemmas take
// away those that are wrong.
#pragma once

#include <z3++.h>

#include <map>

#include "cobeq/solver/refuter.hpp"

namespace cobeq::solver {

class Abstraction {
 public:
  /// Only the formulas that are `open` get their meaning. Any other is some value in its range.
  Abstraction(z3::context& z3, const Formulas& formulas, Context& context,
              std::function<bool(FormulaId)> isOpen);

  void require(FormulaId truth) { solver_.add(truthOf(truth)); }
  z3::check_result check(uint32_t resourceLimit);
  /// Z3's count of its work, over all problems of its context.
  uint64_t work() const;

  /// Gives the sample what the last solution has chosen.
  void copyChoices(Sample& sample, const std::function<bool(FormulaId)>& isWanted);
  /// Rules out the last solution where it has a product or a known function wrong. Returns whether
  /// it has.
  bool refine();

 private:
  struct Factor {
    z3::expr value;
    Range range;
  };
  struct Product {
    Factor a;
    Factor b;
    z3::expr value;
    bool isEnclosed = false;
  };

  z3::expr literal(const Integer& value) { return z3_.int_val(value.toString().c_str()); }
  z3::expr truthOf(FormulaId id);
  z3::expr numberOf(FormulaId id);
  z3::expr translate(FormulaId id);
  z3::expr build(FormulaId id);
  z3::expr bounded(const z3::expr& value, const Range& range);
  z3::expr call(const std::string& name, const z3::expr_vector& arguments);
  z3::expr call(const std::string& name, const z3::expr& a, const z3::expr& b);
  Factor multiply(const Factor& a, const Factor& b);
  z3::expr divide(FormulaId id);
  z3::expr compare(const Formula& test);
  Integer solved(const z3::expr& value);
  void addTangent(const Product& product, const Integer& a, const Integer& b);
  bool refine(Product& product);

  z3::context& z3_;
  const Formulas& formulas_;
  Context& context_;
  std::function<bool(FormulaId)> isOpen_;
  z3::solver solver_;
  std::optional<z3::model> model_;
  std::map<FormulaId, z3::expr> done_;
  std::vector<Product> products_;
};

}  // namespace cobeq::solver
