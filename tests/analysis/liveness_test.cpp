#include "cobeq/analysis/liveness.hpp"

#include <random>

#include "support.hpp"

namespace cobeq::analysis {
namespace {

/// Of the first instruction, as `offset+size`.
Texts overwrittenIn(const std::string& statement) {
  const program::Program built = build(
      programText("01 G. 05 A PIC 99. 05 FILLER PIC X. 05 B PIC X(4). 01 T. 05 R PIC X OCCURS 3.",
                  "", statement));
  const program::InstructionId first = built.statements[program::StatementId(0)].start;
  Texts ranges;
  for (const ByteRange& range :
       overwrittenBy(built, built.instructions[first].operation, accessesOf(built, first))) {
    ranges.push_back(std::to_string(range.offset) + "+" + std::to_string(range.size));
  }
  return ranges;
}

TEST(Liveness, OnlyASureWriteOverwrites) {
  EXPECT_EQ(overwrittenIn("MOVE 1 TO A B."), Texts({"0+2", "3+4"}));
  EXPECT_EQ(overwrittenIn("INITIALIZE G."), Texts({"0+2", "3+4"}));
  EXPECT_EQ(overwrittenIn("ADD 1 TO A."), Texts({"0+2"}));
  for (const std::string statement : {"ADD 1 TO A ON SIZE ERROR CONTINUE.", "MOVE 'X' TO R(A).",
                                      "INITIALIZE R(A).", "STRING 'X' DELIMITED SIZE INTO B."}) {
    EXPECT_EQ(overwrittenIn(statement), Texts()) << statement;
  }
}

TEST(Liveness, ASourceIsLiveOnlyIfItsReceiverIs) {
  BitSets sets(3);
  const auto byte = [&](uint64_t at) { return sets.of({at, at + 1}); };
  for (const uint64_t read : {1, 2}) {
    const LivenessGraph graph{{{.overwrites = byte(1), .sources = byte(0)}, {.reads = byte(read)}},
                              {{0, 1}}};
    const Span live = read == 1 ? Span{0, 1} : Span{2, 3};
    EXPECT_THAT(sets.runs(solveLiveness(graph, sets)[0].before, {0, 3}),
                testing::ElementsAre(live));
  }
}

/// By the definition: some path leads to a read, and passes no overwrite.
bool reachesRead(const LivenessGraph& graph, const BitSets& sets, uint32_t node, uint64_t byte,
                 std::vector<bool>& seen) {
  if (sets.contains(graph.nodes[node].reads, byte)) return true;
  if (seen[node] || sets.contains(graph.nodes[node].overwrites, byte)) return false;
  seen[node] = true;
  return std::ranges::any_of(graph.links, [&](const LivenessGraph::Link& link) {
    return link.from == node && !sets.contains(link.overwrites, byte) &&
           reachesRead(graph, sets, link.to, byte, seen);
  });
}

TEST(Liveness, MeetsItsDefinitionInRandomGraphs) {
  constexpr uint32_t nodes = 12;
  constexpr uint64_t bytes = 300;
  std::mt19937 random(1);
  BitSets sets(bytes);
  const auto someBytes = [&] {
    const uint64_t from = random() % bytes;
    return sets.of({from, std::min(bytes, from + random() % 90)});
  };
  const auto someNode = [&] { return static_cast<uint32_t>(random() % nodes); };
  for (int round = 0; round < 30; ++round) {
    LivenessGraph graph;
    for (uint32_t at = 0; at < nodes; ++at) graph.nodes.push_back({someBytes(), someBytes()});
    for (uint32_t at = 0; at < 2 * nodes; ++at)
      graph.links.push_back({someNode(), someNode(), someBytes()});
    const std::vector<LiveBytes> live = solveLiveness(graph, sets);
    for (uint32_t node = 0; node < nodes; ++node) {
      for (uint64_t byte = 0; byte < bytes; byte += 7) {
        std::vector<bool> seen(nodes);
        ASSERT_EQ(sets.contains(live[node].before, byte),
                  reachesRead(graph, sets, node, byte, seen));
      }
    }
  }
}

}  // namespace
}  // namespace cobeq::analysis
