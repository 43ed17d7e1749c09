// A libFuzzer target: any bytes must give a tree with sound token ranges, or an InputError.
#include <cstdint>
#include <cstdlib>

#include "cobeq/front/syntax/parse.hpp"

namespace {

using namespace cobeq;
using syntax::TokenRange;

void requireWithin(TokenRange inner, TokenRange outer) {
  if (inner.begin < outer.begin || inner.begin > inner.end || inner.end > outer.end) std::abort();
}

void check(const syntax::Condition& condition, TokenRange outer) {
  requireWithin(condition.tokens, outer);
  for (const syntax::Condition& part : condition.parts) check(part, condition.tokens);
  if (condition.object) requireWithin(condition.object->tokens, condition.tokens);
}

void check(const std::vector<syntax::Statement>& statements, TokenRange outer) {
  for (const syntax::Statement& statement : statements) {
    requireWithin(statement.tokens, outer);
    requireWithin(statement.head, statement.tokens);
    if (const auto* branch = std::get_if<syntax::If>(&statement.action)) {
      check(branch->condition, statement.head);
    }
    for (const syntax::Block* block : blocksOf(statement)) {
      requireWithin(block->header, statement.tokens);
      requireWithin(block->body, statement.tokens);
      check(block->statements, block->body);
    }
  }
}

void check(const source::Sources& sources, const syntax::SourceFile& file) {
  for (const syntax::Program& program : file.programs) {
    requireWithin(program.tokens, {0, static_cast<uint32_t>(file.tokens.size())});
    requireWithin(program.data.tokens, program.tokens);
    requireWithin(program.procedure.tokens, program.tokens);
    for (const syntax::Paragraph& paragraph : program.paragraphs) {
      requireWithin(paragraph.tokens, program.procedure.tokens);
      for (const syntax::Sentence& sentence : paragraph.sentences) {
        requireWithin(sentence.tokens, paragraph.tokens);
        check(sentence.statements, sentence.tokens);
      }
    }
  }
  if (source::normalText(file.tokens).empty() || expandedText(sources, file).empty()) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  const std::string text(bytes, bytes + size);
  source::Sources sources;
  try {
    check(sources, syntax::parseText(sources, "fuzz.cbl", text));
  } catch (const InputError& error) {
    if (!hasErrors(error.diagnostics())) std::abort();
  }
  return 0;
}
