// What the front end tells of a plain query, for tables that are pinned to an extract.
#include <fmt/core.h>

#include "cobeq/front/program/request.hpp"
#include "support.hpp"

namespace cobeq::program {
namespace {

std::optional<SqlQuery> queryOf(const std::string& sql) {
  const Program program =
      build(programText("EXEC SQL INCLUDE SQLCA END-EXEC. 01 A PIC 99. 01 B PIC 99. 01 C PIC 99.",
                        "EXEC SQL " + sql + " END-EXEC."));
  return requestOf(program, RequestId(0)).query;
}

TEST(SqlQuery, HasEachComparisonWithItsColumnOnTheLeft) {
  const SqlQuery query =
      queryOf(
          "SELECT :B, X INTO :A, :C FROM S.T T1 WHERE :C < T1.X AND Y BETWEEN 1.5 AND 'O''K' "
          "ORDER BY X DESC, Y FETCH FIRST 2 ROWS ONLY WITH UR")
          .value_or(SqlQuery());
  Texts tests;
  for (const SqlComparison& one : query.comparisons) {
    constexpr std::array signs{"=", "<>", "<", "<=", ">", ">="};
    tests.push_back(fmt::format("{} {} {}", one.column, signs.at(static_cast<size_t>(one.test)),
                                one.parameter ? fmt::format("#{}", *one.parameter) : one.literal));
  }
  EXPECT_EQ(tests, (Texts{"X > #1", "Y >= 1.5", "Y <= O'K"}));
  EXPECT_THAT(query.order, testing::ElementsAre(std::pair("X", true), std::pair("Y", false)));
  EXPECT_EQ(query.most, 2U);
}

TEST(SqlQuery, IsLackingForMoreThanAFilterOfOneTable) {
  for (const char* sql :
       {"SELECT X INTO :A FROM T WHERE X = 1 OR X = 2", "SELECT X INTO :A FROM T, U",
        "SELECT MAX(X) INTO :A FROM T", "SELECT X INTO :A FROM T WHERE X = Y",
        "WITH V AS (SELECT X FROM T WHERE X = 1) SELECT X INTO :A FROM V"})
    EXPECT_FALSE(queryOf(sql)) << sql;
}

}  // namespace
}  // namespace cobeq::program
