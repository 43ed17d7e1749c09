// The COBOL that makes a source's requests of the driver, and not of the real services.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "cobeq/front/program/request.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::harness::gnucobol {

/// The item that a CICS program gains, which says where it goes after a command.
inline constexpr std::string_view routeItem = "COBEQ-ROUTE";

/// By the first token of a statement: what replaces an EXEC block, and what goes before a CALL or
/// ACCEPT. The stub is handed the program's own operands, so cobc decides their bytes and sizes.
using Stubs = std::map<uint32_t, std::string>;

Stubs stubsOf(const program::Program& program, const syntax::SourceFile& file);

/// A CALL of the driver, with a space after it. It leaves RETURN-CODE alone.
std::string driverCall(std::string_view routine, std::string_view arguments = "");
std::string driverCall(std::string_view routine, uint32_t number);

/// A statement that ends the fixture, saying that the program reached `what`, a text of our own.
std::string refusal(std::string_view what);

/// It is text whose bytes the driver is told beforehand, since cobc describes no figurative
/// constant.
bool isConstant(const program::Expr& value);

/// It is the caller's RETURN-CODE, which the CALL itself sets.
bool isReturnCode(const program::Parameter& parameter);

}  // namespace cobeq::harness::gnucobol
