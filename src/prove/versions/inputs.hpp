// The inputs of a call: one variable for each key, laid into both versions' storage.
#pragma once

#include "versions/induction.hpp"

namespace cobeq::prove::versions {

/// The field of the interface, or else the item that the caller can see, with that key.
std::optional<analysis::Field> fieldNamed(const analysis::Decision& decision,
                                          const std::string& key);
inline uint32_t addressOf(const Side& side, const analysis::Field& field) {
  return side.layout.homes[field.region].extent.begin + field.offset;
}

class Inputs {
 public:
  /// Throws Stuck if the new version cannot take an input of the old one.
  explicit Inputs(std::array<Side*, 2> sides);

  /// When the first call starts, on the way of the inputs that meet the assumptions.
  const States& first() const { return first_; }
  /// Makes the states that a call has left those with which the next one starts.
  void renew(States& states) const;

  void addSeed(const formats::Object& given);
  formats::Object givenOf(solver::Sample& sample) const;

 private:
  struct Input {
    size_t side = 0;  ///< Whose field it is.
    analysis::Field field;
    FormulaId units;  ///< Of a number.
    Bytes bytes;
  };

  void layUnknownLinkage();
  bool isLaid(size_t side, const analysis::Field& field) const;
  std::optional<Bytes> bytesFor(const Input& input, size_t side, const analysis::Field& field);
  void add(size_t side, const analysis::Field& field);
  void makeClock();
  FormulaId assumptions();

  std::array<Side*, 2> sides_;
  Reasoner& r_;
  States first_;
  std::vector<Input> inputs_;
  std::array<std::set<uint32_t>, 2> laid_;
  std::vector<std::pair<FormulaId, int>> clock_;  ///< Its parts, each with its digits.
};

}  // namespace cobeq::prove::versions
