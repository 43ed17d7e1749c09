// The parser of SQL, whose expressions and queries hold each other.
#pragma once

#include <map>

#include "tables/parse.hpp"

namespace cobeq::analysis::sql {

class Parser {
 public:
  Parser(const program::Program& program, const program::Request& request);

  Statement statement();

 private:
  // parse_statements.cpp
  void cursor();
  void assignment();
  void insert();
  void change(bool isUpdate);
  void assignments();
  void skipReceivers();
  void skipOptions(Query& query);
  Query query();
  void selectList(Query& query);
  Source source();
  void from(Query& query);
  void addConditions(std::vector<Expr>& conditions);
  /// A host structure stands for its fields.
  void addValue(std::vector<Item>& items);

  // parse_expressions.cpp
  Expr condition();
  Expr conjunction();
  Expr negation();
  Expr predicate();
  Expr predicateOf(const Expr& left, const std::string& subject, size_t first);
  Expr comparison(Expr left, std::string_view relation, Expr right, std::string text);
  Expr asAtom(Expr atom, std::string text);
  Expr sum();
  Expr product();
  Expr unary();
  Expr primary();
  Expr literal();
  Expr choice();
  Expr cast();
  Expr call(const std::string& name);
  Expr subquery(Op op);
  /// With each host variable by its name.
  std::string textSince(size_t first) const;

  void expect(std::string_view phrase);
  [[noreturn]] void refuse() const;

  const program::Program& program_;
  const program::Request& request_;
  Tokens in_;
  Statement statement_;
  /// By the position of each `?`: its first parameter, and how many it has.
  std::map<size_t, std::pair<uint32_t, uint32_t>> hosts_;
};

}  // namespace cobeq::analysis::sql
