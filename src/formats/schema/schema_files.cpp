// The files of docs/schemas. NAME.json, beside this file, has those of a schema's definitions that
// no struct stands for.
#include <map>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/fuzz_run.hpp"
#include "cobeq/formats/omission.hpp"
#include "cobeq/formats/parallel_run.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

Object schemaOfCommonParts(Definitions& definitions) {
  for (const auto define :
       {Codec<Normalisation>::schema, Codec<Hazard>::schema, Codec<Boundary>::schema,
        Codec<Finding>::schema, Codec<Difference>::schema, Codec<ConstantTable>::schema,
        Codec<OpenPair>::schema, Codec<Cause>::schema, Codec<AmendmentProof>::schema})
    define(definitions);
  return {};
}

struct SchemaFile {
  std::string name;
  std::string_view title;
  Object (*make)(Definitions&);
  std::string_view constraints;
};

}  // namespace

std::vector<std::pair<std::string, std::string>> schemaFiles() {
  const std::vector<SchemaFile> schemas{
      {"common", "What several of cobeq's files share", schemaOfCommonParts},
      {"suite", "A cobeq suite: fixtures/NAME.fixtures.json", Codec<Suite>::schema},
      {"inventory", "A cobeq inventory: rules/NAME.rules.json", Codec<Inventory>::schema},
      {"evidence", "cobeq's evidence: results/NAME.run.json and results/NAME.confirm.json",
       Codec<Evidence>::schema},
      {"fuzz", "What cobeq fuzz found: results/NAME.fuzz.json", Codec<FuzzRun>::schema},
      {"mutation", "What cobeq mutate measured: results/NAME.mutation.json", schemaOfMutationScore},
      {"omission", "OUT/omitted/FILE-HASH.omitted.json: a program of an estate that has no suite",
       Codec<Omission>::schema},
      {"parallel", "What cobeq replay or reconcile found: results/NAME.LABEL.parallel.json",
       Codec<ParallelRun>::schema, R"({"required": ["formatVersion", "seal"]})"}};
  std::map<std::string, std::string_view> byHand{
#include "formats_files.inc"
  };
  std::vector<std::pair<std::string, std::string>> files;
  Definitions definitions;
  for (const SchemaFile& file : schemas) {
    Object schema{{"$schema", text("https://json-schema.org/draft/2020-12/schema")},
                  {"$comment", text("Generated from the descriptions in src/formats.")},
                  {"title", asValue(file.title)}};
    mergeInto(definitions.own, byHand[file.name + ".json"]);
    for (auto& member : file.make(definitions)) schema.push_back(std::move(member));
    mergeInto(schema, file.constraints);
    if (files.empty()) definitions.common = definitions.own;
    if (!definitions.own.empty()) schema.emplace_back("$defs", Value{definitions.own});
    definitions.own.clear();
    files.emplace_back(file.name + ".schema.json", toJsonFile({std::move(schema)}));
  }
  return files;
}

}  // namespace cobeq::formats
