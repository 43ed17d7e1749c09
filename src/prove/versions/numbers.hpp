// Numbers to bytes and back, as formulas. A number that was stored is found again as itself.
#pragma once

#include <map>
#include <string>

#include "cobeq/front/storage/format.hpp"
#include "versions/storage.hpp"

namespace cobeq::prove::versions {

/// How a valid number has its sign.
enum Sign : uint8_t { Preferred, MinusZero, Unpunched };

/// Where a byte comes from, unless nothing has set it.
enum Origin : uint8_t { Foreign = 1, Own = 2 };

struct Decoded {
  FormulaId units = Formulas::never;
  FormulaId sign = Formulas::never;
  FormulaId isNumeric = Formulas::always;  ///< What the class test answers.
  FormulaId isRegular = Formulas::always;  ///< Only then do `units` and `sign` mean anything.
  FormulaId isExcused = Formulas::always;  ///< It is regular, or comes from a record or a reply.
};

/// A Numeric format under the options of its program.
struct Numeral {
  const storage::Format* format = nullptr;
  const storage::Dialect* dialect = nullptr;
};

class Numbers {
 public:
  Numbers(Formulas& formulas, const storage::CodePage& codePage);

  /// `units` are such as the item can hold.
  Bytes encode(Numeral numeral, FormulaId units, FormulaId sign = Formulas::never);
  /// Of a magnitude below 10^digits.
  Bytes spell(FormulaId magnitude, int digits);
  /// Of a NumericEdited format.
  Bytes edit(Numeral numeral, FormulaId units, int scale, FormulaId negative);
  Decoded decode(Numeral numeral, const Bytes& bytes);
  /// As unsigned digits.
  Decoded decode(const Bytes& bytes);

  solver::Range digits() const { return {zero_, zero_ + 9}; }
  /// A byte from a record or a reply, of which only the same arguments give the same.
  FormulaId foreignByte(Bytes arguments);
  /// A byte that nothing has set, and that the model takes to be `usual`.
  FormulaId unsetByte(uint8_t usual) { return f_.apply(unset_, {Formulas::ofByte(usual)}); }
  /// The Origins that a byte can have, a bit each.
  uint8_t originsOf(FormulaId byte);
  bool isForeign(FormulaId byte) { return originsOf(byte) == Foreign; }

 private:
  struct Codec {
    storage::Format format;
    const storage::Dialect* dialect = nullptr;
    std::vector<solver::FunctionId> bytes;  ///< Of the units and the sign.
    solver::FunctionId units;               ///< Of bytes that were not stored as this number.
    solver::FunctionId sign;
    solver::FunctionId isNumeric;
    solver::FunctionId hasSpareDigit;
    std::map<Bytes, Decoded> decoded;
  };

  Codec& codecOf(Numeral numeral);
  Bytes encode(const Codec& codec, FormulaId units, FormulaId sign);
  Decoded decode(Codec& codec, const Bytes& bytes);
  std::optional<Decoded> decodeChoice(Codec& codec, const Bytes& bytes);
  Decoded decodeDigits(const Bytes& bytes);
  Decoded decodeOther(Codec& codec, const Bytes& bytes);

  Formulas& f_;
  int zero_;
  solver::FunctionId foreign_;
  solver::FunctionId unset_;
  std::map<std::string, Codec> codecs_;
  std::map<std::pair<const storage::Format*, const storage::Dialect*>, Codec*> byAddress_;
  std::map<std::string, std::vector<solver::FunctionId>> editors_;
  std::unordered_map<uint32_t, uint8_t> origins_;
  Codec digits_;
  uint64_t choices_ = 0;
};

}  // namespace cobeq::prove::versions
