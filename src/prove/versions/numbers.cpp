#include "versions/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "versions/signature.hpp"

namespace cobeq::prove::versions {
namespace {

using solver::Form;
using solver::Operator;
using storage::SignPosition;
using storage::Usage;

const solver::Range anyByte{0, UINT8_MAX};

bool isDigitsAlone(const storage::Format& format) {
  return format.usage == Usage::Display && !format.isSigned;
}

/// The byte that has the sign, and so tells a stored number's units.
uint32_t signPlaceOf(const storage::Format& format) {
  const bool leads =
      format.usage == Usage::Display &&
      (format.sign == SignPosition::Leading || format.sign == SignPosition::LeadingSeparate);
  return leads ? 0 : format.size - 1;
}

storage::Bytes bytesOf(Numeral numeral, const Integer& units, const Integer& sign) {
  storage::Format format = *numeral.format;
  format.isSigned = format.isSigned && (sign != int{Unpunched} || format.isBinary());
  storage::Bytes bytes(format.size, '\0');
  storage::encodeNumber(format, *numeral.dialect, units, bytes, sign == int{MinusZero});
  return bytes;
}

}  // namespace

Numbers::Numbers(Formulas& formulas, const storage::CodePage& codePage)
    : f_(formulas),
      zero_(codePage.of('0')),
      foreign_(f_.declare({anyByte, digits()})),
      unset_(f_.declare({anyByte})) {}

FormulaId Numbers::foreignByte(Bytes arguments) { return f_.apply(foreign_, std::move(arguments)); }

uint8_t Numbers::originsOf(FormulaId byte) {
  const solver::Formula& formula = f_[byte];
  if (formula.form == Form::Apply && formula.tag == unset_.index) return 0;
  if (formula.form == Form::Apply && formula.tag == foreign_.index) return Foreign;
  if (formula.form != Form::Pick) return Own;
  if (const auto known = origins_.find(byte.index); known != origins_.end()) return known->second;
  const uint8_t found = originsOf(formula.operands[1]) | originsOf(formula.operands[2]);
  return origins_[byte.index] = found;
}

Numbers::Codec& Numbers::codecOf(Numeral numeral) {
  Codec*& known = byAddress_[{numeral.format, numeral.dialect}];
  if (known != nullptr) return *known;
  const storage::Format& format = *numeral.format;
  known = &codecs_[fmt::format(
      "{} {} {} {} {} {} {}", format.isBinary() ? -1 : static_cast<int>(format.usage), format.size,
      format.isBinary() ? 0 : format.digits, format.isSigned, static_cast<int>(format.sign),
      format.littleEndian, static_cast<int>(numeral.dialect->numproc))];
  if (known->dialect != nullptr) return *known;
  *known = {format, numeral.dialect};
  for (uint32_t at = 0; at < format.size; ++at) {
    known->bytes.push_back(f_.declare({anyByte, {}, [numeral, at](std::span<const Integer> it) {
                                         return static_cast<uint8_t>(
                                             bytesOf(numeral, it[0], it[1])[at]);
                                       }}));
  }
  const storage::UnitRange range = storage::pictureRange(format);
  known->units = f_.declare({{range.low, range.high}});
  known->sign = f_.declare({{0, format.isSigned ? int{Unpunched} : 0}, solver::Range{0, 0}});
  known->isNumeric = f_.declare({{0, 1}, solver::Range{1, 1}});
  known->hasSpareDigit = f_.declare({{0, 1}, solver::Range{0, 0}});
  return *known;
}

Bytes Numbers::spell(FormulaId magnitude, int digits) {
  Bytes bytes;
  for (int place = digits; place-- > 0;)
    bytes.push_back(f_.make(Operator::Add, f_.digit(magnitude, place, place == digits - 1), zero_));
  return bytes;
}

Bytes Numbers::encode(Numeral numeral, FormulaId units, FormulaId sign) {
  return encode(codecOf(numeral), units, sign);
}

Bytes Numbers::encode(const Codec& codec, FormulaId units, FormulaId sign) {
  const storage::Format& format = codec.format;
  if (isDigitsAlone(format)) return spell(units, format.digits);
  if (!format.isSigned || format.isBinary()) sign = Formulas::never;
  const auto byteOf = [&](solver::FunctionId it) { return f_.apply(it, {units, sign}); };
  if (format.usage != Usage::Display) return mapped(codec.bytes, byteOf);
  Bytes bytes = spell(f_.magnitude(units), format.digits);
  const uint32_t at = signPlaceOf(format);
  if (bytes.size() < format.size) bytes.emplace(bytes.begin() + at);
  bytes[at] = byteOf(codec.bytes[at]);
  return bytes;
}

Bytes Numbers::edit(Numeral numeral, FormulaId units, int scale, FormulaId negative) {
  std::vector<solver::FunctionId>& editor =
      editors_[fmt::format("{} {}", signatureOf(*numeral.format), scale)];
  for (size_t at = editor.size(); at < numeral.format->size; ++at) {
    editor.push_back(f_.declare({anyByte, {}, [numeral, scale, at](std::span<const Integer> it) {
                                   storage::Bytes bytes(numeral.format->size, '\0');
                                   storage::editNumber(*numeral.format, *numeral.dialect,
                                                       {it[0], scale}, !it[1].isZero(), bytes);
                                   return static_cast<uint8_t>(bytes[at]);
                                 }}));
  }
  return mapped(editor, [&](solver::FunctionId it) { return f_.apply(it, {units, negative}); });
}

Decoded Numbers::decode(Numeral numeral, const Bytes& bytes) {
  return isDigitsAlone(*numeral.format) ? decode(bytes) : decode(codecOf(numeral), bytes);
}

Decoded Numbers::decode(const Bytes& bytes) { return decode(digits_, bytes); }

Decoded Numbers::decode(Codec& codec, const Bytes& bytes) {
  if (const auto known = codec.decoded.find(bytes); known != codec.decoded.end())
    return known->second;
  std::optional<Decoded> decoded = decodeChoice(codec, bytes);
  if (!decoded) decoded = &codec == &digits_ ? decodeDigits(bytes) : decodeOther(codec, bytes);
  return codec.decoded[bytes] = *decoded;
}

/// Where a merge has chosen between two numbers, byte by byte.
std::optional<Decoded> Numbers::decodeChoice(Codec& codec, const Bytes& bytes) {
  constexpr uint64_t mostChoices = 2'000'000;
  std::set<FormulaId> conditions;
  FormulaId latest(0);
  for (const FormulaId byte : bytes) {
    if (f_[byte].form != Form::Pick) continue;
    conditions.insert(f_[byte].operands[0]);
    if (f_[byte].depth > f_[latest].depth) latest = byte;
  }
  if (conditions.empty() || conditions.size() > (&codec == &digits_ ? 1 : 3)) return std::nullopt;
  if (++choices_ > mostChoices) throw Formulas::TooLarge{};
  const FormulaId truth = f_[latest].operands[0];
  const auto side = [&](size_t at) {
    return decode(codec, mapped(bytes, [&](FormulaId byte) {
                    const bool isChosen =
                        f_[byte].form == Form::Pick && f_[byte].operands[0] == truth;
                    return isChosen ? f_[byte].operands[at] : byte;
                  }));
  };
  Decoded a = side(1);
  Decoded b = side(2);
  // What invalid digits come to is never looked at.
  for (const auto& [own, other] : {std::pair(&a, &b), {&b, &a}}) {
    if (own->isRegular == Formulas::never)
      std::tie(own->units, own->sign) = {other->units, other->sign};
  }
  for (FormulaId Decoded::*part : {&Decoded::units, &Decoded::sign, &Decoded::isNumeric,
                                   &Decoded::isRegular, &Decoded::isExcused})
    a.*part = f_.choose(truth, a.*part, b.*part);
  return a;
}

Decoded Numbers::decodeDigits(const Bytes& bytes) {
  Decoded decoded;
  std::vector<FormulaId> areDigits;
  for (size_t at = 0, length = 1; at < bytes.size(); at += length) {
    const FormulaId own = f_.make(Operator::Subtract, bytes[at], zero_);
    FormulaId part = own;
    length = 1;
    if (f_[own].form == Form::Digit) {
      const FormulaId number = f_[own].operands[0];
      int place = static_cast<int>(f_[own].tag / 2);
      for (; at + length < bytes.size() && place > 0; ++length, --place) {
        if (bytes[at + length] != f_.make(Operator::Add, f_.digit(number, place - 1, false), zero_))
          break;
      }
      part = f_.make(Operator::Divide, number, Integer::powerOfTen(place));
      if (f_[own].tag % 2 == 0)
        part = f_.make(Operator::Remainder, part, Integer::powerOfTen(static_cast<int>(length)));
    } else {
      areDigits.push_back(f_.within(own, {0, 9}));
      part = f_.choose(areDigits.back(), own, Formulas::never);
      if (!isForeign(bytes[at])) decoded.isExcused = f_.both(decoded.isExcused, areDigits.back());
    }
    decoded.units = f_.make(Operator::Concatenate, decoded.units, part,
                            f_.constant(Integer::powerOfTen(static_cast<int>(length))));
  }
  decoded.isNumeric = decoded.isRegular = f_.all(areDigits);
  return decoded;
}

Decoded Numbers::decodeOther(Codec& codec, const Bytes& bytes) {
  const storage::Format& format = codec.format;
  const Numeral numeral{&format, codec.dialect};
  if (std::ranges::all_of(bytes, [&](FormulaId byte) { return f_.isConstant(byte); })) {
    storage::Bytes known;
    for (const FormulaId byte : bytes) known += static_cast<char>(byte.index);
    const storage::DecodedNumber number = storage::decodeNumber(format, *codec.dialect, known);
    for (const Sign sign : {Preferred, MinusZero, Unpunched}) {
      if (number.valid && bytesOf(numeral, number.units, int{sign}) == known)
        return {f_.constant(number.units), f_.constant(int{sign})};
    }
    return {Formulas::never, Formulas::never, f_.constant(number.valid), Formulas::never,
            Formulas::never};
  }
  const solver::Formula& signByte = f_[bytes[signPlaceOf(format)]];
  if (signByte.form == Form::Apply && signByte.tag == codec.bytes[signPlaceOf(format)].index &&
      encode(codec, signByte.operands[0], signByte.operands[1]) == bytes) {
    return {signByte.operands[0], signByte.operands[1]};
  }
  if (format.isBinary()) {
    FormulaId units = Formulas::never;
    for (size_t at = 0; at < bytes.size(); ++at) {
      FormulaId byte = bytes[format.littleEndian ? bytes.size() - 1 - at : at];
      if (at == 0 && format.isSigned)
        byte = f_.choose(f_.less(byte, f_.constant(128)), byte,
                         f_.make(Operator::Subtract, byte, 256));
      units = f_.make(Operator::Concatenate, units, byte, f_.constant(256));
    }
    return {units};
  }
  const bool takesNoSign = format.usage == Usage::Display && format.sign <= SignPosition::Leading &&
                           codec.dialect->numproc == storage::Numproc::NoPfd;
  if (takesNoSign && signByte.range.low >= zero_ && signByte.range.high <= zero_ + 9) {
    Decoded digits = decode(bytes);
    digits.sign = f_.constant(int{Unpunched});
    return digits;
  }
  const auto truthOf = [&](solver::FunctionId it) {
    return f_.equal(f_.apply(it, bytes), Formulas::always);
  };
  Decoded decoded{f_.apply(codec.units, bytes), f_.apply(codec.sign, bytes),
                  truthOf(codec.isNumeric)};
  decoded.isRegular = decoded.isNumeric;
  if (format.usage == Usage::Packed && format.digits % 2 == 0 && !codec.dialect->isIbm())
    decoded.isRegular = f_.both(decoded.isNumeric, f_.negation(truthOf(codec.hasSpareDigit)));
  if (!std::ranges::all_of(bytes, [&](FormulaId byte) { return isForeign(byte); }))
    decoded.isExcused = decoded.isRegular;
  return decoded;
}

}  // namespace cobeq::prove::versions
