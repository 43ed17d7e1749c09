// Each file's variable, and the form that it has by default or by the configuration.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <regex>

#include "cobeq/analysis/records.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/batch/files.hpp"

namespace cobeq::batch {
namespace {

using analysis::Decision;
using program::File;
using program::Organization;

constexpr std::array<std::string_view, 4> framingNames{"fixed", "rdw", "lines", "csv"};

std::string variableFor(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !isLetter(c) && !isDigit(c); }, '_');
  return "DD_" + upperCase(name);
}

/// Without the device and organisation of `UT-S-TRANIN`. Empty for a path, or an item that has one.
std::string assignedNameOf(const program::Program& program, const File& file) {
  const std::string assigned = upperCase(file.assignment);
  const std::regex form("(?:(?:[A-Z0-9]+-)*(?:AS|[SIRDW])-)?([A-Z0-9@#$_-]+)");
  std::smatch match;
  if (program.itemsByName.contains(assigned) || !std::regex_match(assigned, match, form)) return {};
  return match[1];
}

bool isPrinted(const program::Program& program, program::FileId file) {
  return program.files[file].page ||
         std::ranges::any_of(program.instructions, [&](const auto& one) {
           const auto* effect = std::get_if<program::Effect>(&one.operation);
           return effect != nullptr && effect->file == file &&
                  effect->kind == program::EffectKind::Write && !effect->option.empty();
         });
}

bool hasVariableLength(const File& file) {
  return file.isVariable || file.shortest != file.longest;
}

/// Why the form cannot hold the file's records; empty if it can.
std::string misfitOf(const Decision& decision, const JobFile& file) {
  const program::Program& program = *decision.program;
  const analysis::Shape* shape = shapeOf(decision, file.id);
  const FileForm& form = file.form;
  if (shape == nullptr) return {};
  if (file.isPrinted) return form.framing == Framing::Lines ? "" : "it is printed, and so is lines";
  const File& described = program.files[file.id];
  if (form.framing == Framing::Fixed && hasVariableLength(described) &&
      described.organization != Organization::LineSequential)
    return "its records vary in length";
  for (const analysis::Layout& layout : shape->layouts) {
    for (const auto& [field, isExamined, isFiller, isOptional] : layout.parts) {
      if (analysis::isCharacters(program, field)) continue;
      if (form.framing == Framing::Lines && described.organization != Organization::LineSequential)
        return field.key + " is packed or binary";
      if (!layout.isPlain && program.formats[field.format].usage == storage::Usage::Display &&
          form.codePage.name != program.dialect().codePage.name)
        return field.key + " is one value that mixes text with packed or binary numbers";
    }
  }
  return {};
}

FileForm usualFormOf(const Decision& decision, const JobFile& file) {
  const File& described = decision.program->files[file.id];
  if (file.isPrinted || described.organization == Organization::LineSequential)
    return {Framing::Lines, storage::gnuCobolDialect().codePage};
  return {hasVariableLength(described) ? Framing::Rdw : Framing::Fixed,
          decision.program->dialect().codePage};
}

/// What `written` leaves out stays as `form` has it.
FileForm changedForm(FileForm form, const formats::Placed& written) {
  const std::vector<std::string> words = split(lowerCase(written.text), ":");
  const auto* framing = std::ranges::find(framingNames, trim(words.front()));
  const bool hasFraming = framing != framingNames.end();
  if (hasFraming) form.framing = static_cast<Framing>(framing - framingNames.begin());
  const bool isText = form.framing == Framing::Lines || form.framing == Framing::Csv;
  if (isText && form.codePage.isEbcdic) form.codePage = storage::gnuCobolDialect().codePage;
  if (hasFraming && words.size() == 1) return form;
  const std::string_view encoding = trim(words.back());
  form.hasAsciiSigns = encoding == "ascii-signs";
  const std::optional<storage::CodePage> page =
      encoding == "ascii" || form.hasAsciiSigns
          ? storage::gnuCobolDialect().codePage
          : storage::findCodePage(encoding == "ebcdic" ? "037" : encoding);
  if (!page || words.size() != (hasFraming ? 2U : 1U) || (hasFraming && isText && page->isEbcdic)) {
    throw InputError({formats::errorAt(
        written, fmt::format("`{}` is no form of a file", written.text),
        "use fixed, rdw, lines or csv, or an encoding, or both as in fixed:ascii; an encoding is "
        "ascii, ascii-signs, or for fixed and rdw also ebcdic or a code page such as 1047")});
  }
  if (!isText || !page->isEbcdic) form.codePage = *page;
  return form;
}

/// Two files of one ASSIGN name are two files to the model, so each goes by its name in SELECT.
std::vector<JobFile> usualFilesOf(const Decision& decision) {
  const program::Program& program = *decision.program;
  std::vector<JobFile> files;
  for (const program::FileId id : program.files.ids()) {
    if (program.files[id].organization == Organization::Sort) continue;
    const std::string key = analysis::keyOf(decision, id);
    const std::string assigned = assignedNameOf(program, program.files[id]);
    files.push_back(
        {id, key, variableFor(assigned.empty() ? key : assigned), isPrinted(program, id)});
    files.back().form = usualFormOf(decision, files.back());
  }
  std::vector<JobFile> distinct = files;
  for (JobFile& file : distinct) {
    const auto isRival = [&](const JobFile& other) {
      return other.id != file.id && other.variable == file.variable && shapeOf(decision, other.id);
    };
    if (std::ranges::any_of(files, isRival)) file.variable = variableFor(file.key);
  }
  return distinct;
}

}  // namespace

std::string nameOf(const FileForm& form) {
  std::string framing(framingNames.at(static_cast<size_t>(form.framing)));
  if (form.framing == Framing::Csv) return framing;
  return fmt::format("{}:{}", framing,
                     form.codePage.isEbcdic ? form.codePage.name
                     : form.hasAsciiSigns   ? "ascii-signs"
                                            : "ascii");
}

const analysis::Shape* shapeOf(const Decision& decision, program::FileId file) {
  const analysis::FilePort& port = decision.ports->files[file];
  const analysis::ShapeId shape = port.output ? port.output : port.input;
  return shape ? &decision.ports->shapes[shape] : nullptr;
}

std::vector<JobFile> jobFilesOf(const Decision& decision,
                                std::span<const formats::WantedForm> wanted) {
  std::vector<JobFile> files = usualFilesOf(decision);
  for (const auto& [name, form] : wanted) {
    for (JobFile& file : files) {
      if (name.text != formats::everyField) break;
      JobFile changed = file;
      changed.form = changedForm(file.form, form);
      if (!file.isPrinted || misfitOf(decision, changed).empty()) file = changed;
    }
  }
  std::vector<const formats::Placed*> places(files.size(),
                                             wanted.empty() ? nullptr : &wanted[0].form);
  for (const auto& [name, form] : wanted) {
    if (name.text == formats::everyField) continue;
    const std::string upper = upperCase(name.text);
    auto file = std::ranges::find(files, upper, &JobFile::key);
    for (const std::string& variable : {variableFor(upper), upper}) {
      if (file == files.end()) file = std::ranges::find(files, variable, &JobFile::variable);
    }
    if (file == files.end()) {
      const std::vector<std::string> keys = mapped(files, &JobFile::key);
      throw InputError(
          {formats::errorAt(name, fmt::format("`{}` is no file of {}", name.text, decision.name),
                            keys.empty() ? "it has none" : "use one of " + join(keys, ", "))});
    }
    file->form = changedForm(file->form, form);
    places[file - files.begin()] = &form;
  }
  for (size_t at = 0; at < files.size() && !wanted.empty(); ++at) {
    const std::string misfit = misfitOf(decision, files[at]);
    if (misfit.empty()) continue;
    throw InputError({formats::errorAt(
        *places[at],
        fmt::format("{} cannot be {}: {}", files[at].key, nameOf(files[at].form), misfit),
        "give this file another form")});
  }
  return files;
}

}  // namespace cobeq::batch
