// From written operands to places and expressions. All of these may throw NotModelled.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "context.hpp"

namespace cobeq::program {

// Literals and constants.

/// A literal, figurative constant, level-78 constant or symbolic character.
Expr literalOf(UnitContext& unit, const syntax::Expr& expr);
/// A value of one of the item's condition names, which may be written in a containing program.
Expr conditionValue(UnitContext& unit, ItemId item, const syntax::Expr& value);
bool isLiteral(UnitContext& unit, const syntax::Expr& expr);
/// Nothing unless it is a whole number that is known before the run and, unless `perDialect`, is
/// the same in every dialect.
std::optional<Integer> integerConstant(UnitContext& unit, const syntax::Expr& expr,
                                       bool perDialect = false);
/// The literal that a level-78 constant with this VALUE stands for; null if there is none.
const syntax::Expr* constantLiteral(UnitContext& unit, const syntax::Expr& expr);
Expr numberExpr(const UnitContext& unit, const Integer& value);

// The bytes of constants.

/// `value`, cut to the Numeric item's digits.
storage::Bytes numberBytes(const UnitContext& unit, const storage::Format& format,
                           const Decimal& value);
/// What the VALUE clause of an item with one puts there.
storage::Bytes valueBytes(UnitContext& unit, ItemId item);
/// What MOVE of a literal leaves in an elementary item, for the pairs that need no conversion
/// beyond a VALUE clause's. Which pairs those are does not depend on the dialect.
std::optional<storage::Bytes> movedBytes(UnitContext& unit, const Expr& literal,
                                         const storage::Format& format);
/// Repeats the first row of a table at `offset` over its other rows, in an image and its mask.
void copyRows(storage::Bytes& image, std::vector<bool>& mask, uint64_t offset, const Item& table);

// Places.

/// It decides the size of a group with an OCCURS DEPENDING table. An Address has the full size.
enum class Role : uint8_t { Sending, Receiving, Address };

/// Throws why the item is unmodelled, if it is.
void requireModelled(const UnitContext& unit, ItemId item);
/// The OCCURS DEPENDING tables under a group.
std::vector<ItemId> variableTablesIn(const UnitContext& unit, ItemId group);

/// The item itself if it is in no table.
ItemId outermostTableOf(const Program& program, ItemId item);

/// One subscript: `written` [+ `step`], else `counter`'s value, else `number`.
struct Row {
  const syntax::Expr* written = nullptr;
  const syntax::Expr* step = nullptr;
  ItemId counter;
  uint32_t number = 1;
};

/// The subscripts of a reference, one for each table that `item` is in.
std::vector<Row> rowsOf(UnitContext& unit, ItemId item, const syntax::Expr& reference);
PlaceId placeAt(UnitContext& unit, ItemId item, std::span<const Row> rows, Role role,
                std::string text);
/// `item` with the subscripts and reference modifier of `reference`.
PlaceId placeAs(UnitContext& unit, ItemId item, const syntax::Expr& reference, Role role);
PlaceId placeOf(UnitContext& unit, const syntax::Expr& reference, Role role = Role::Receiving);
/// None for an operand that is not written.
PlaceId placeOf(UnitContext& unit, const std::optional<syntax::Expr>& reference);
/// Refuses a receiver that is not a number.
PlaceId numericPlace(UnitContext& unit, const syntax::Expr& reference, bool mayBeEdited = false);
/// The item that a condition name tests, with the name's subscripts.
PlaceId conditionVariable(UnitContext& unit, ItemId item, const syntax::Expr& name, Role role);
/// In the first row of any table.
PlaceId placeOfItem(UnitContext& unit, ItemId item, Role role = Role::Receiving);
/// All the bytes that the item has in any row, even if it is unmodelled. It never throws.
PlaceId extentPlace(UnitContext& unit, ItemId item);
/// The extents of all that the words of `tokens` may name. It never throws.
std::vector<PlaceId> placesNamedIn(UnitContext& unit, Tokens tokens);

// Expressions.

ExprId valueOf(UnitContext& unit, const syntax::Expr& expr);
/// None for an operand that is not written.
ExprId valueOf(UnitContext& unit, const std::optional<syntax::Expr>& expr);
/// Refuses an operand that is not a number.
ExprId numberOf(UnitContext& unit, const syntax::Expr& expr);
/// Refuses arithmetic and pointers. None for an operand that is not written.
ExprId stringOf(UnitContext& unit, const syntax::Expr& expr);
ExprId stringOf(UnitContext& unit, const std::optional<syntax::Expr>& expr);
ExprId readOf(UnitContext& unit, PlaceId place, source::Location location = {});
ExprId readOf(UnitContext& unit, ItemId item);
ExprId integerOf(UnitContext& unit, const Integer& value);
ExprId combine(UnitContext& unit, ExprKind kind, ExprId left, ExprId right);
/// How many rows the table has now.
ExprId rowCountOf(UnitContext& unit, const Occurs& occurs);

inline bool isIndex(const Program& program, PlaceId place) {
  return place && program.formatOf(place).usage == storage::Usage::Index;
}

/// What an operand can be used as. A function's is the machine's to check.
enum class OperandClass : uint8_t { Number, Arithmetic, Text, Pointer, Either };
OperandClass classOf(const Program& program, ExprId expr);
OperandClass classOf(const storage::Format& format);

}  // namespace cobeq::program
