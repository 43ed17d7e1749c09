// The descriptions that more than one file needs, and the JSON Schemas that are made from them.
#pragma once

#include "json/description.hpp"

namespace cobeq::formats {

Description describe(struct Suite& suite);
Description describe(struct Hazard& hazard);
Description describe(struct TableRecord& table);
Description describe(struct ScriptedRequest& request);
Description describe(struct Normalisation& one);
Description describe(struct ServicePaths& paths);
Description describe(struct Inventory& inventory);
Key treesKey(struct Inventory& inventory);
Description describe(struct Boundary& boundary);
Description describe(struct Finding& finding);
Description describe(struct ConstantTable& table);
Description describe(struct OpenPair& pair);
Description describe(struct AmendmentProof& proof);
Description describe(struct Evidence& evidence);
Description describe(struct Difference& difference);
Description describe(struct Provenance& provenance);
Description describe(struct Cause& cause);
Description describe(struct FuzzRun& run);
Description describe(struct Omission& omission);
Description describe(struct ParallelRun& run);
Object schemaOfMutationScore(Definitions& definitions);

/// The name and the text of each file of docs/schemas that is generated.
std::vector<std::pair<std::string, std::string>> schemaFiles();

}  // namespace cobeq::formats
