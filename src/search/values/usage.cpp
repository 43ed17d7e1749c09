#include "values/usage.hpp"

#include <algorithm>
#include <map>

#include "cobeq/base/calendar.hpp"

namespace cobeq::search {
namespace {

using program::ExprKind;
using Links = std::multimap<Span, Span>;

Span spanOf(const program::Place& place) { return {place.region, place.offset, place.size}; }

bool canHoldDate(const storage::Format& format) {
  if (format.isNumeric()) return format.scale == 0 && format.digits == 8;
  return format.size == 8 && (format.category == storage::Category::Group ||
                              format.category == storage::Category::Alphanumeric);
}

bool isDateLiteral(const program::Program& program, const program::Expr& expr) {
  if (expr.kind != ExprKind::Number && expr.kind != ExprKind::Text) return false;
  const auto digits = Integer::parse(program.dialect().codePage.decode(expr.bytes));
  return expr.bytes.size() == 8 && expr.number.scale == 0 && digits && *digits >= 19000101 &&
         *digits <= 21991231 && dayNumberOfDate(digits->toInt64());
}

bool isNamedAsDate(const std::string& name) {
  const std::string words = "-" + name + "-";
  const auto has = [&](const char* word) { return words.find(word) != std::string::npos; };
  return (has("-DATE-") || has("-DT-") || has("-DOB-") || has("YYYYMMDD") || has("CCYYMMDD")) &&
         !has("INT") && !has("MMDDYY") && !has("MMDDCC") && !has("DDMM");
}

std::optional<Span> dateSpan(const program::Program& program, program::ExprId id) {
  const program::Expr& expr = program.exprs[id];
  if (expr.kind != ExprKind::Read || !canHoldDate(program.formatOf(expr.place)))
    return std::nullopt;
  return spanOf(program.places[expr.place]);
}

void spread(std::set<Span>& marked, const Links& links) {
  std::vector<Span> open(marked.begin(), marked.end());
  while (!open.empty()) {
    const auto [first, last] = links.equal_range(open.back());
    open.pop_back();
    for (auto link = first; link != last; ++link) {
      if (marked.insert(link->second).second) open.push_back(link->second);
    }
  }
}

void markDateArguments(const program::Program& program, Usage& usage) {
  for (const program::Expr& expr : program.exprs) {
    if (expr.function != "INTEGER-OF-DATE" && expr.function != "TEST-DATE-YYYYMMDD") continue;
    for (const program::ExprId argument : expr.arguments) {
      if (const auto span = dateSpan(program, argument)) usage.dates.insert(*span);
    }
  }
  for (const program::Item& item : program.items) {
    if (item.format && canHoldDate(program.formats[item.format]) && isNamedAsDate(item.name)) {
      usage.dates.insert({item.region, item.offset, item.size});
    }
  }
}

void markNumberTexts(const program::Program& program, Usage& usage) {
  for (const program::Expr& expr : program.exprs) {
    if (expr.function.find("NUMVAL") == std::string::npos || expr.arguments.empty()) continue;
    const program::Expr* text = &program.exprs[expr.arguments.front()];
    while (!text->arguments.empty()) text = &program.exprs[text->arguments.front()];
    if (text->kind == ExprKind::Read) usage.amounts.insert(reachOf(program.places[text->place]));
  }
}

void markNumbers(const program::Program& program, Usage& usage) {
  for (const program::Expr& expr : program.exprs) {
    if (expr.kind != ExprKind::Read) continue;
    const storage::Format& format = program.formatOf(expr.place);
    if (format.isNumeric() && format.usage == storage::Usage::Display)
      usage.numbers.insert(spanOf(program.places[expr.place]));
  }
}

void markRows(const program::Program& program, Usage& usage) {
  const auto mark = [&](const Span& span, uint32_t count) {
    uint32_t& rows = usage.rows.try_emplace(span, count).first->second;
    rows = std::min(rows, count);
  };
  for (const program::Place& place : program.places) {
    for (const program::Subscript& subscript : place.subscripts) {
      const program::Expr& value = program.exprs[subscript.value];
      if (value.kind == ExprKind::Read) mark(spanOf(program.places[value.place]), subscript.count);
    }
  }
  for (const program::Item& table : program.items) {
    if (!table.occurs || !table.occurs->dependingOn) continue;
    const program::Item& count = program.items[table.occurs->dependingOn];
    mark({count.region, count.offset, count.size}, table.occurs->maximum);
  }
}

void markTests(const program::Program& program, Usage& usage, Links& dateLinks) {
  for (const program::Predicate& predicate : program.predicates) {
    if (!predicate.left) continue;
    const program::Expr& left = program.exprs[predicate.left];
    if (predicate.test == program::Test::Numeric && left.kind == ExprKind::Read) {
      usage.testedNumeric.insert(reachOf(program.places[left.place]));
    }
    if (!predicate.right) continue;
    const auto a = dateSpan(program, predicate.left);
    const auto b = dateSpan(program, predicate.right);
    if (a && isDateLiteral(program, program.exprs[predicate.right])) usage.dates.insert(*a);
    if (b && isDateLiteral(program, left)) usage.dates.insert(*b);
    if (a && b) dateLinks.insert({{*a, *b}, {*b, *a}});
  }
}

/// A group's MOVE carries each tested part of the receiver back to the same part of the sender.
void markSenders(const std::vector<std::pair<Span, Span>>& moves, std::set<Span>& tested) {
  for (int hops = 0; hops < 4; ++hops) {
    std::vector<Span> found;
    for (const auto& [to, from] : moves) {
      for (auto it = tested.lower_bound({to.region, to.offset, 0});
           it != tested.end() && to.overlaps(*it); ++it) {
        const uint32_t skipped = it->offset - to.offset;
        if (skipped < from.size) {
          found.push_back(
              {from.region, from.offset + skipped, std::min(it->size, from.size - skipped)});
        }
      }
    }
    tested.insert(found.begin(), found.end());
  }
}

/// What a callee takes a parameter for holds of each argument that is passed there.
void markArguments(const program::Program& program, const program::Call& call,
                   std::vector<std::pair<Span, Span>>& moves) {
  for (const program::Callee& callee : call.candidates) {
    const auto& parameters = program.units[callee.unit].entries[callee.entry].parameters;
    for (size_t at = 0; at < std::min(parameters.size(), call.arguments.size()); ++at) {
      const program::ExprId value = call.arguments[at].value;
      if (!value || !parameters[at] || program.exprs[value].kind != ExprKind::Read) continue;
      const Span argument = spanOf(program.places[program.exprs[value].place]);
      moves.emplace_back(Span{parameters[at], 0, argument.size}, argument);
    }
  }
}

}  // namespace

Span reachOf(const program::Place& place) {
  Span span = spanOf(place);
  for (const program::Subscript& subscript : place.subscripts) {
    span.size += (std::max(subscript.count, 1U) - 1) * subscript.stride;
  }
  return span;
}

Span firstRowOf(const program::Program& program, program::PlaceId id) {
  const program::Place& place = program.places[id];
  if (!place.item || program.items[place.item].size != place.size) return spanOf(place);
  return {place.region, program.items[place.item].offset, place.size};
}

bool Usage::holdsDigits(const Span& span) const {
  const auto overlaps = [&](const Span& other) { return other.overlaps(span); };
  return std::ranges::any_of(testedNumeric, overlaps) || std::ranges::any_of(digits, overlaps);
}

bool Usage::isDate(program::ExprId expr) const {
  const auto span = dateSpan(*program, expr);
  return span && dates.contains(*span);
}

Usage findUsage(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  Usage usage{&program};
  Copies copies;
  Links dateLinks;
  std::vector<std::pair<Span, Span>> moves;
  markDateArguments(program, usage);
  markNumberTexts(program, usage);
  markNumbers(program, usage);
  markRows(program, usage);
  markTests(program, usage, dateLinks);
  for (const program::Instruction& instruction : program.instructions) {
    if (const auto* call = std::get_if<program::Call>(&instruction.operation))
      for (Copies* list : {&moves, &copies}) markArguments(program, *call, *list);
    const auto* move = std::get_if<program::Move>(&instruction.operation);
    if (move == nullptr || program.exprs[move->from].kind != ExprKind::Read) continue;
    const program::Place& from = program.places[program.exprs[move->from].place];
    for (const program::PlaceId to : move->to) {
      moves.emplace_back(reachOf(program.places[to]), reachOf(from));
      copies.emplace_back(firstRowOf(program, to),
                          firstRowOf(program, program.exprs[move->from].place));
      if (program.formatOf(to).digits > 0 && program.formats[from.format].digits == 0)
        usage.digits.insert(reachOf(from));
      if (dateSpan(program, move->from))
        dateLinks.emplace(spanOf(program.places[to]), spanOf(from));
    }
  }
  spread(usage.dates, dateLinks);
  for (auto* marked : {&usage.testedNumeric, &usage.digits, &usage.amounts})
    markSenders(moves, *marked);
  usage.hints = findHints(decision, copies);
  return usage;
}

}  // namespace cobeq::search
