// The places that each kind of instruction reads and writes.
#include <algorithm>

#include "cobeq/front/program/request.hpp"

namespace cobeq::program {
namespace {

class Collector {
 public:
  explicit Collector(const Program& program, std::vector<ExprId>* exprs = nullptr)
      : program_(program), exprs_(exprs) {}

  Accesses take() { return std::move(accesses_); }

  void operator()(const Move& move) {
    read(move.from);
    for (const PlaceId place : move.to) write(place, true);
  }

  void operator()(const Fill& fill) {
    write(fill.to, std::find(fill.mask.begin(), fill.mask.end(), false) == fill.mask.end());
  }

  void operator()(const Compute& compute) {
    read(compute.value);
    for (const Receiver& receiver : compute.receivers) {
      if (receiver.combine != Combine::Replace) accesses_.reads.push_back(receiver.place);
      write(receiver.place, !compute.guarded);
    }
    write(compute.remainder, !compute.guarded);
  }

  void operator()(const String& string) {
    for (const StringSource& source : string.sources) {
      read(source.text);
      read(source.delimiter);
    }
    write(string.into, false);
    update(string.pointer);
  }

  void operator()(const Unstring& unstring) {
    read(unstring.from);
    for (const UnstringDelimiter& delimiter : unstring.delimiters) read(delimiter.text);
    for (const UnstringReceiver& receiver : unstring.receivers) {
      // The first receiver always gets a field, unless the pointer starts out of range.
      const bool always = &receiver == unstring.receivers.data() && !unstring.pointer;
      for (const PlaceId place : {receiver.into, receiver.delimiter, receiver.count}) {
        write(place, always);
      }
    }
    update(unstring.pointer);
    update(unstring.tallying);
  }

  void operator()(const Inspect& inspect) {
    read(inspect.subject);
    for (const InspectPhrase& phrase : inspect.phrases) {
      for (const ExprId expr : {phrase.pattern, phrase.replacement, phrase.before, phrase.after}) {
        read(expr);
      }
      update(phrase.counter);
    }
    if (!inspect.phrases.empty() && inspect.phrases.front().replacement) {
      accesses_.mayWrite.push_back(program_.exprs[inspect.subject].place);
    }
  }

  void operator()(const Bind& bind) { read(bind.pointer); }

  void operator()(const Branch& branch) {
    read(program_.predicates[branch.predicate].left);
    read(program_.predicates[branch.predicate].right);
  }

  void operator()(const Call& call) {
    read(call.name);
    for (const Argument& argument : call.arguments) {
      read(argument.value);
      if (argument.passing != Passing::Reference) continue;
      accesses_.mayWrite.push_back(program_.exprs[argument.value].place);
    }
    write(call.returning, !call.guarded);
    if (!call.request) return;
    // What the arguments' pointers lead to.
    for (const Parameter& sent : requestOf(program_, call.request).parameters) {
      if (sent.value != call.name &&
          std::ranges::count(call.arguments, sent.value, &Argument::value) == 0)
        read(sent.value);
    }
  }

  void operator()(const CheckOrder& check) {
    read(check.row);
    read(check.count);
  }

  void operator()(const Cancel& cancel) { read(cancel.name); }

  void operator()(const Effect& effect) {
    for (const ExprId sent : effect.sends) read(sent);
    const File* file = effect.file ? &program_.files[effect.file] : nullptr;
    if (effect.request) accesses_.blocks = requestOf(program_, effect.request).blocks;
    for (const PlaceId place : effect.receives) {
      if (std::ranges::count(accesses_.blocks, place) != 0) continue;
      write(place, effect.kind == EffectKind::Clock || (file != nullptr && place == file->status) ||
                       isAlwaysSet(effect.request, place));
    }
    write(effect.diversion, true);
    const bool writesRecord = effect.kind == EffectKind::Write ||
                              effect.kind == EffectKind::Rewrite || effect.command == "RELEASE";
    if (file == nullptr || !writesRecord) return;
    if (file->page) read(file->page->top);
    if (file->recordLength) accesses_.reads.push_back(file->recordLength);
    if (file->organization == Organization::Relative && !file->keys.empty()) {
      accesses_.reads.push_back(file->keys.front());
    }
  }

  void operator()(const Unsupported& unsupported) {
    for (const PlaceId place : unsupported.touches) update(place);
  }

  void operator()(const Jump&) {}
  void operator()(const Enter&) {}
  void operator()(const Perform&) {}
  void operator()(const EndParagraph&) {}
  void operator()(const Return&) {}
  void operator()(const Stop&) {}

 private:
  bool isAlwaysSet(RequestId id, PlaceId place) const {
    if (!id) return false;
    const Request& request = requestOf(program_, id);
    return std::ranges::count(request.statusPlaces, place, &StatusPlace::place) != 0 ||
           std::ranges::any_of(request.parameters, [&](const Parameter& parameter) {
             return parameter.place == place &&
                    parameter.unsaid.value_or(Unsaid::Kept) != Unsaid::Kept;
           });
  }

  void locate(PlaceId id) {
    const Place& place = program_.places[id];
    for (const Subscript& subscript : place.subscripts) read(subscript.value);
    for (const Shrink& shrink : place.movedBy) read(shrink.count);
    for (const Shrink& shrink : place.shortenedBy) read(shrink.count);
    read(place.sliceStart);
    read(place.sliceLength);
  }

  void read(ExprId id) {
    if (!id) return;
    if (exprs_ != nullptr) exprs_->push_back(id);
    const Expr& expr = program_.exprs[id];
    if (expr.place) locate(expr.place);
    if (expr.kind == ExprKind::Read) accesses_.reads.push_back(expr.place);
    read(expr.left);
    read(expr.right);
    for (const ExprId argument : expr.arguments) read(argument);
  }

  void write(PlaceId place, bool always) {
    if (!place) return;
    locate(place);
    const bool whole = always && program_.places[place].isFixed();
    (whole ? accesses_.writes : accesses_.mayWrite).push_back(place);
  }

  void update(PlaceId place) {
    if (place) accesses_.reads.push_back(place);
    write(place, false);
  }

  const Program& program_;
  std::vector<ExprId>* exprs_;
  Accesses accesses_;
};

}  // namespace

Accesses accessesOf(const Program& program, InstructionId instruction) {
  Collector collector(program);
  std::visit(collector, program.instructions[instruction].operation);
  return collector.take();
}

std::vector<ExprId> exprsOf(const Program& program, InstructionId instruction) {
  std::vector<ExprId> exprs;
  std::visit(Collector(program, &exprs), program.instructions[instruction].operation);
  return exprs;
}

}  // namespace cobeq::program
