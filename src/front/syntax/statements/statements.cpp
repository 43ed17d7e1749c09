// Builds each statement's action.
#include "engine.hpp"
#include "pieces.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

class StatementBuilder : public Builder {
 public:
  using Builder::Builder;

  Action action(Cobol::StatementContext* s) {
    if (s->asMove) return move(s->asMove);
    if (s->asIf) return If{build(s->asIf->test)};
    if (s->asArithmetic) return arithmetic(s->asArithmetic);
    if (s->asCompute) return compute(s->asCompute);
    if (s->asPerform) return perform(s->asPerform);
    if (s->asControl) return control(s->asControl);
    if (s->asEvaluate) return Evaluate{selections(s->asEvaluate->subjects)};
    if (s->asSearch) return search(s->asSearch);
    if (s->asGoTo) return goTo(s->asGoTo);
    if (s->asAlter) return alter(s->asAlter);
    if (s->asSet) return set(s->asSet);
    if (s->asInitialize) return initialize(s->asInitialize);
    if (s->asString) return string(s->asString);
    if (s->asUnstring) return unstring(s->asUnstring);
    if (s->asInspect) return inspect(s->asInspect);
    if (s->asCall) return call(s->asCall);
    if (s->asCancel) return Cancel{list(s->asCancel->programs)};
    if (s->asEntry) return Entry{text(s->asEntry->literal), arguments(s->asEntry->arguments)};
    if (s->asDisplay) return display(s->asDisplay);
    if (s->asAccept) return accept(s->asAccept);
    if (s->asOpen) return open(s->asOpen);
    if (s->asClose) return close(s->asClose);
    if (s->asRead) return read(s->asRead);
    if (s->asWrite) return write(s->asWrite);
    if (s->asDelete) return Delete{build(s->asDelete->file)};
    if (s->asStart) return start(s->asStart);
    return sort(s->asSort);
  }

  std::vector<Selection> selections(const std::vector<Cobol::SelectionContext*>& contexts) {
    return mapped(contexts, [&](Cobol::SelectionContext* context) { return selection(context); });
  }

  std::vector<Argument> arguments(const std::vector<Cobol::ParameterContext*>& contexts) {
    std::vector<Argument> result;
    Passing passing = Passing::Reference;
    for (Cobol::ParameterContext* context : contexts) {
      if (const T how = terminal(context->how); how != T::None) {
        passing = how == T::VALUE     ? Passing::Value
                  : how == T::CONTENT ? Passing::Content
                                      : Passing::Reference;
      }
      result.push_back({context->item ? passing : Passing::Omitted, optional(context->item)});
    }
    return result;
  }

 private:
  Move move(Cobol::MoveStatementContext* c) {
    return {build(c->from), list(c->to), c->corresponding != nullptr};
  }

  std::vector<Receiver> receivers(const std::vector<Cobol::ReceiverContext*>& contexts) {
    std::vector<Receiver> result;
    for (Cobol::ReceiverContext* c : contexts) {
      result.push_back({build(c->item), c->rounded != nullptr, text(c->how)});
      if (result.back().item.kind != ExprKind::Reference) reject(c->start, "a data item");
    }
    return result;
  }

  static ArithmeticVerb arithmeticVerb(Cobol::ArithmeticStatementContext* c) {
    const T verb = terminal(c->verb);
    const T preposition = terminal(c->preposition);
    if (verb == T::ADD && (preposition == T::TO || (!c->preposition && !c->results.empty()))) {
      return ArithmeticVerb::Add;
    }
    if (verb == T::SUBTRACT && preposition == T::FROM) return ArithmeticVerb::Subtract;
    if (verb == T::MULTIPLY && preposition == T::BY) return ArithmeticVerb::Multiply;
    if (verb == T::DIVIDE && preposition == T::INTO) return ArithmeticVerb::DivideInto;
    if (verb == T::DIVIDE && preposition == T::BY) return ArithmeticVerb::DivideBy;
    rejectAfter(c->operands.back(), verb == T::ADD        ? "TO or GIVING"
                                    : verb == T::SUBTRACT ? "FROM"
                                    : verb == T::MULTIPLY ? "BY"
                                                          : "INTO or BY");
  }

  Arithmetic arithmetic(Cobol::ArithmeticStatementContext* c) {
    Arithmetic result{.verb = arithmeticVerb(c),
                      .operands = list(c->operands),
                      .remainder = optional(c->remainder),
                      .giving = !c->results.empty(),
                      .corresponding = c->corresponding != nullptr};
    const bool sums = isAny(terminal(c->verb), T::ADD, T::SUBTRACT);
    if (result.corresponding && (!sums || result.giving)) reject(c->corresponding);
    if (c->operands.size() > 1 && (!sums || result.corresponding)) reject(c->operands[1]->start);
    if (!result.giving && result.verb == ArithmeticVerb::DivideBy) {
      rejectAfter(c->others.back(), "GIVING");
    }
    if (c->remainder && (terminal(c->verb) != T::DIVIDE || c->results.size() != 1)) {
      throw Mismatch{range(c->remainder).begin - 1};
    }
    if (result.giving && !c->others.empty()) {
      if (c->others.size() > 1 || c->others[0]->rounded) rejectAfter(c->others[0]->item, "GIVING");
      result.other = build(c->others[0]->item);
    }
    result.receivers = receivers(result.giving ? c->results : c->others);
    return result;
  }

  Arithmetic compute(Cobol::ComputeStatementContext* c) {
    Arithmetic result{.receivers = receivers(c->results)};
    result.operands.push_back(build(c->expression));
    return result;
  }

  Selection selection(Cobol::SelectionContext* c) {
    Selection result{.tokens = range(c)};
    if (const T keyword = terminal(c->keyword); keyword != T::None) {
      result.kind = keyword == T::ANY    ? SelectionKind::Any
                    : keyword == T::TRUE ? SelectionKind::True
                                         : SelectionKind::False;
      return result;
    }
    Condition condition = build(c->test);
    const bool negated = condition.kind == ConditionKind::Not;
    const Condition& inner = negated ? condition.parts[0] : condition;
    result.kind = SelectionKind::Condition;
    if (inner.kind == ConditionKind::Operand) {
      result.kind = SelectionKind::Value;
      result.negated = negated;
      result.value = inner.object;
      result.through = optional(c->through);
    } else if (c->through) {
      rejectAfter(c->test, {});
    }
    if (!c->through) result.condition = std::move(condition);
    return result;
  }

  Search search(Cobol::SearchStatementContext* c) {
    return {build(c->table), c->all != nullptr, optional(c->counter)};
  }

  Perform perform(Cobol::PerformStatementContext* c) {
    Perform result{.range = optional(c->range)};
    Cobol::LoopContext* loop = c->repetition;
    if (loop == nullptr) return result;
    if (loop->times) {
      result.times = build(loop->count);
    } else if (loop->count && text(loop->start) != "FOREVER") {
      rejectAfter(loop->count, "TIMES");
    }
    result.testAfter = terminal(loop->when) == T::AFTER;
    result.until = optional(loop->until);
    for (Cobol::VaryingContext* varying : loop->counters) {
      Expr one{.kind = ExprKind::Number, .text = "1", .tokens = range(varying->from)};
      result.varying.push_back({build(varying->counter), build(varying->from),
                                varying->by ? build(varying->by) : std::move(one),
                                build(varying->until)});
    }
    result.forever = !result.times && !result.until && result.varying.empty();
    return result;
  }

  GoTo goTo(Cobol::GoToStatementContext* c) {
    if (c->targets.size() > 1 && !c->selector) reject(c->targets[1]->start);
    if (c->targets.empty() && c->selector) reject(c->selector->start);
    return {list(c->targets), optional(c->selector)};
  }

  Alter alter(Cobol::AlterStatementContext* c) {
    Alter result;
    for (size_t at = 0; at < c->names.size(); at += 2) {
      result.alterations.push_back({build(c->names[at]), build(c->names[at + 1])});
    }
    return result;
  }

  ControlKind exitKind(Cobol::ControlStatementContext* c) const {
    if (c->cycle && text(c->cycle) != "CYCLE") reject(c->cycle);
    switch (terminal(c->what)) {
      case T::None:
        return ControlKind::Exit;
      case T::PROGRAM:
        return ControlKind::ExitProgram;
      case T::SECTION:
        return ControlKind::ExitSection;
      case T::PERFORM:
        return c->cycle ? ControlKind::ExitPerformCycle : ControlKind::ExitPerform;
      default:
        if (text(c->what) != "PARAGRAPH") reject(c->what);
        return ControlKind::ExitParagraph;
    }
  }

  Control control(Cobol::ControlStatementContext* c) {
    std::optional<Expr> returning = optional(c->result ? c->result->item : c->status);
    switch (terminal(c->verb)) {
      case T::CONTINUE:
        return {ControlKind::Continue};
      case T::NEXT:
        return {ControlKind::NextSentence};
      case T::GOBACK:
        return {ControlKind::GoBack, std::move(returning)};
      case T::STOP:
        return {ControlKind::StopRun, std::move(returning)};
      default:
        return {exitKind(c), std::move(returning)};
    }
  }

  static SetKind setKind(T state) {
    using enum SetKind;
    return valueFor(state,
                    {{T::UP, UpBy},
                     {T::DOWN, DownBy},
                     {T::TRUE, True},
                     {T::FALSE, False},
                     {T::ON, On},
                     {T::OFF, Off}},
                    To);
  }

  Set set(Cobol::SetStatementContext* c) {
    Set result;
    for (Cobol::AssignmentContext* one : c->assignments) {
      for (Cobol::OperandContext* target : one->targets) {
        if (!target->item || terminal(target->special) == T::LENGTH)
          reject(target->start, "a name");
      }
      result.assignments.push_back(
          {setKind(terminal(one->state)), list(one->targets), optional(one->source)});
    }
    return result;
  }

  Initialize initialize(Cobol::InitializeStatementContext* c) {
    Initialize result{list(c->items), c->filler != nullptr, text(c->category)};
    for (Cobol::ReplacementContext* replacement : c->replacements) {
      result.replacing.push_back({text(replacement->category), build(replacement->by)});
    }
    result.toDefault = c->toDefault != nullptr;
    return result;
  }

  String string(Cobol::StringStatementContext* c) {
    String result{.into = build(c->into)};
    bool open = false;
    for (Cobol::StringSourceContext* source : c->sources) {
      if (!open) result.sources.emplace_back();
      result.sources.back().texts.push_back(build(source->text));
      result.sources.back().delimiter = optional(source->delimiter);
      open = source->delimited == nullptr;
    }
    if (c->pointer) result.pointer = build(c->pointer->item);
    return result;
  }

  Unstring unstring(Cobol::UnstringStatementContext* c) {
    Unstring result{.from = build(c->from), .tallying = optional(c->tally)};
    for (Cobol::ValueContext* delimiter : c->delimiters) {
      result.delimiters.push_back({build(delimiter->plain), delimiter->all != nullptr});
    }
    for (Cobol::UnstringReceiverContext* one : c->receivers) {
      result.receivers.push_back(
          {build(one->into), optional(one->delimiter), optional(one->count)});
    }
    if (c->pointer) result.pointer = build(c->pointer->item);
    return result;
  }

  static InspectMode inspectMode(T how) {
    using enum InspectMode;
    return valueFor(how, {{T::LEADING, Leading}, {T::FIRST, First}, {T::TRAILING, Trailing}}, All);
  }

  std::vector<InspectPhrase> inspectPhrases(const std::vector<Cobol::InspectItemContext*>& items,
                                            T verb) {
    std::vector<InspectPhrase> phrases;
    const bool tallies = verb == T::TALLYING;
    std::optional<Expr> counter;
    // Characters also stands for no mode yet, since it takes no pattern.
    InspectMode mode = verb == T::CONVERTING ? InspectMode::Converting : InspectMode::Characters;
    for (Cobol::InspectItemContext* c : items) {
      if (c->bound) {
        if (phrases.empty()) reject(c->start);
        const bool before = terminal(c->bound) == T::BEFORE;
        (before ? phrases.back().before : phrases.back().after) = build(c->limit);
      } else if (c->counts) {
        if (!tallies || !c->item->item) reject(c->counts);
        counter = build(c->item);
        mode = InspectMode::Characters;
      } else if (c->how && verb == T::CONVERTING) {
        if (terminal(c->how) != T::ALL) reject(c->start);
      } else if (c->how && terminal(c->how) != T::CHARACTERS) {
        mode = inspectMode(terminal(c->how));
      } else {
        if (tallies && !counter) rejectAfter(c, "FOR");
        if (c->item && mode == InspectMode::Characters) reject(c->start, "ALL or LEADING");
        if (tallies && c->by) reject(c->by->start);
        if (!tallies && !c->by) rejectAfter(c, verb == T::CONVERTING ? "TO" : "BY");
        phrases.push_back({c->item ? mode : InspectMode::Characters, optional(c->item), counter,
                           optional(c->by)});
      }
    }
    if (!items.empty() && (phrases.empty() || items.back()->counts)) rejectAfter(items.back(), {});
    return phrases;
  }

  Inspect inspect(Cobol::InspectStatementContext* c) {
    if (c->tallying.empty() && !c->verb) rejectAfter(c, "TALLYING, REPLACING or CONVERTING");
    return {build(c->subject), inspectPhrases(c->tallying, T::TALLYING),
            inspectPhrases(c->replacing, terminal(c->verb))};
  }

  Call call(Cobol::CallStatementContext* c) {
    return {build(c->program), arguments(c->arguments), optional(c->result)};
  }

  Display display(Cobol::DisplayStatementContext* c) {
    return {list(c->items), text(c->device), c->noAdvancing != nullptr};
  }

  Accept accept(Cobol::AcceptStatementContext* c) {
    Accept result{build(c->into)};
    for (const antlr4::Token* word : c->words) {
      result.from += (result.from.empty() ? "" : " ") + text(word);
    }
    if (result.from == "CENTURY-DATE") result.from = "DATE YYYYMMDD";
    return result;
  }

  Open open(Cobol::OpenStatementContext* c) {
    Open result;
    for (Cobol::OpenGroupContext* group : c->groups) {
      for (Cobol::NameContext* file : group->files) {
        result.files.push_back({text(group->how), build(file)});
      }
    }
    return result;
  }

  syntax::Close close(Cobol::CloseStatementContext* c) {
    syntax::Close result;
    for (Cobol::ClosedFileContext* file : c->files) {
      const T option = terminal(file->option);
      result.files.push_back({build(file->file), option == T::NO     ? "NO REWIND"
                                                 : option == T::REEL ? "REEL"
                                                                     : text(file->option)});
    }
    return result;
  }

  Read read(Cobol::ReadStatementContext* c) {
    const bool previous = terminal(c->direction) == T::Word;
    if (previous && text(c->direction) != "PREVIOUS") reject(c->direction);
    return {.file = build(c->file),
            .isReturn = terminal(c->verb) == T::RETURN,
            .next = terminal(c->direction) == T::NEXT,
            .previous = previous,
            .into = optional(c->into),
            .key = optional(c->key)};
  }

  Write write(Cobol::WriteStatementContext* c) {
    const T verb = terminal(c->verb);
    Write result{verb == T::WRITE     ? WriteVerb::Write
                 : verb == T::REWRITE ? WriteVerb::Rewrite
                                      : WriteVerb::Release,
                 build(c->record), optional(c->from)};
    if (c->when) result.advancing = Advancing{terminal(c->when) == T::BEFORE, optional(c->lines)};
    return result;
  }

  Start start(Cobol::StartStatementContext* c) {
    return {build(c->file),
            c->comparison ? relation(c->comparison, c->negation != nullptr) : Relation::Equal,
            optional(c->key)};
  }

  Sort sort(Cobol::SortStatementContext* c) {
    Sort result{.merge = terminal(c->verb) == T::MERGE,
                .subject = build(c->subject),
                .duplicatesInOrder = c->duplicates != nullptr,
                .collatingSequence = text(c->sequence),
                .inputFiles = list(c->inputs),
                .outputFiles = list(c->outputs),
                .inputProcedure = optional(c->input),
                .outputProcedure = optional(c->output)};
    for (Cobol::SortKeyContext* key : c->keys) {
      const bool ascending = text(key->direction) == "ASCENDING";
      if (key->items.empty()) result.keys.push_back({ascending});
      for (Cobol::NameContext* item : key->items) result.keys.push_back({ascending, build(item)});
    }
    return result;
  }
};

}  // namespace

Action actionIn(Parsing& parsing, TokenRange piece) {
  return StatementBuilder(parsing).action(parsing.engine->start(piece).statement());
}

std::optional<Choice> choiceIn(Parsing& parsing, TokenRange piece) {
  Cobol::WhenClauseContext* context = parsing.engine->start(piece).whenClause();
  if (context->other) return std::nullopt;
  return Choice{StatementBuilder(parsing).selections(context->objects), piece};
}

void readProcedureHeader(Parsing& parsing, TokenRange piece, Program& program) {
  Cobol::ProcedureHeaderContext* context = parsing.engine->start(piece).procedureHeader();
  StatementBuilder builder(parsing);
  program.parameters = builder.arguments(context->arguments);
  program.returning = builder.optional(context->result);
}

}  // namespace cobeq::syntax
