// Random files that fit the schemas, read and written again.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/mutation_score.hpp"
#include "cobeq/formats/omission.hpp"
#include "cobeq/formats/parallel_run.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

/// Makes no value that is empty, 0 or false, so that no key may be left out when it is written.
class RandomFile {
 public:
  RandomFile(const Object& definitions, uint32_t seed) : definitions_(definitions), random_(seed) {}

  Value make(const Value& described, std::string_view key = {}, size_t depth = 0) {
    const Object& schema = *described.as<Object>();
    if (const Value* only = find(schema, "const")) return *only;
    if (const Value* words = find(schema, "enum")) return anyOf(*words->as<List>());
    if (const Value* reference = find(schema, "$ref")) {
      const std::string& path = *reference->as<std::string>();
      const std::string name = path.substr(path.rfind('/') + 1);
      if (const Value* defined = find(definitions_, name)) return make(*defined, key, depth);
      if (name != "given" && name != "expect") return word();
      return {Object{{"B", {Number{"1.10"}}}, {"A", anyOf({word(), hex("\xFF"), Value()})}}};
    }
    const Value* type = find(schema, "type");
    if (type == nullptr) return anyOf({word(), Value(), {Number{"12345678901234567890.50"}}});
    if (*type == text("string")) return key == "within" ? text("0.5") : word();
    if (*type == text("boolean")) return {true};
    if (*type == text("integer")) return number(1 + static_cast<int64_t>(random_() % 200));
    if (*type == text("object")) return {object(schema, depth)};
    List list(depth > deepest ? 0 : key == "rows" ? 2 : 1 + random_() % 2);
    for (Value& one : list) one = make(*find(schema, "items"), key, depth + 1);
    return {std::move(list)};
  }

 private:
  static constexpr size_t deepest = 7;

  Value anyOf(const List& all) {
    const Value& one = all[random_() % all.size()];
    return one == text("") ? anyOf(all) : one;
  }
  Value word() { return text("é \"\\\n" + std::to_string(random_())); }

  Object object(const Object& schema, size_t depth) {
    const Value* properties = find(schema, "properties");
    if (!properties) return {{"name", make(*find(schema, "additionalProperties"), {}, depth + 1)}};
    // Other code writes these, or the reader makes them fit other keys.
    static const std::set<std::string> derived{"seal", "givenHash", "stale", "state", "triage"};
    const Value* required = find(schema, "required");
    Object members;
    for (const auto& [key, part] : *properties->as<Object>()) {
      // A generated suite without a `modelRevision` has no classes to keep.
      const bool isNeeded = members.empty() || key == "formatVersion" || key == "modelRevision" ||
                            (required && std::ranges::count(*required->as<List>(), text(key)) > 0);
      if (!derived.contains(key) && (isNeeded || (depth < deepest && random_() % 4 != 0)))
        members.emplace_back(key, make(part, key, depth + 1));
    }
    return members;
  }

  const Object& definitions_;
  std::mt19937 random_;
};

/// The way to a value of `part` that `whole` has lost or changed; empty if there is none.
std::string lostFrom(const Value& part, const Value& whole) {
  if (part.as<Object>() && whole.as<Object>()) {
    for (const auto& [key, member] : *part.as<Object>()) {
      const Value* kept = find(*whole.as<Object>(), key);
      if (std::string way = kept ? lostFrom(member, *kept) : " is absent"; !way.empty())
        return way.insert(0, "." + key);
    }
    return {};
  }
  const auto* list = part.as<List>();
  if (!list || !whole.as<List>() || list->size() != whole.as<List>()->size())
    return part == whole ? "" : " is " + toJsonLine(whole);
  for (size_t i = 0; i < list->size(); ++i) {
    if (std::string way = lostFrom((*list)[i], (*whole.as<List>())[i]); !way.empty()) return way;
  }
  return {};
}

template <class T, class Write>
void expectRoundTrips(Write write) {
  Definitions definitions;
  const Value schema{Codec<T>::schema(definitions)};
  const ScratchFolder folder;
  const auto path = folder.path() / "file.json";
  const auto read = [&] { return decode<T>(Document(path, "").root()); };
  int accepted = 0;
  for (uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    const Value file = RandomFile(definitions.own, seed).make(schema);
    writeFile(path, toJsonFile(file));
    try {
      write(path, read());
    } catch (const InputError&) {
      continue;  // The reader also checks keys against each other, which a schema does not.
    }
    ++accepted;
    const std::string written = readFile(path);
    EXPECT_EQ(lostFrom(file, parseJson(written, "file")), "");
    write(path, read());
    EXPECT_EQ(readFile(path), written);
  }
  EXPECT_GE(accepted, 12);
}

TEST(RoundTrip, OfSuites) { expectRoundTrips<Suite>(writeSuite); }
TEST(RoundTrip, OfInventories) { expectRoundTrips<Inventory>(writeInventory); }
TEST(RoundTrip, OfEvidence) { expectRoundTrips<Evidence>(writeEvidence); }
TEST(RoundTrip, OfOmissions) { expectRoundTrips<Omission>(writeOmission); }
TEST(RoundTrip, OfParallelRuns) { expectRoundTrips<ParallelRun>(writeParallelRun); }

TEST(RoundTrip, OfAMutationScore) {
  const ScratchFolder folder;
  const auto suiteFile = folder.path() / "A.fixtures.json";
  const MutationScore score{{3, 2, 1}, {{"R1", "operator", "< for <=", "A.cbl", 9}}};
  writeMutationScore(score, Suite(), suiteFile);
  EXPECT_TRUE(readMutationScore(Suite(), suiteFile) == score);
}

}  // namespace
}  // namespace cobeq::formats
