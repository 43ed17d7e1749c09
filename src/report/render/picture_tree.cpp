// A small decision as a tree of its conditions.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "render/picture.hpp"

namespace cobeq::report {
namespace {

constexpr size_t mostRulesInTree = 24;
constexpr int mostTestColumns = 3;
constexpr int treeTypeSize = 11;
constexpr int treeLineHeight = 14;
constexpr int treePadding = 6;
constexpr int treeGap = 18;
constexpr int leafWidth = 190;
constexpr int leafLeft = pictureWidth - leafWidth - 1;

/// Conditions, with what follows when they hold; or else a rule.
struct Branch {
  std::string label;
  std::vector<Branch> children;
  size_t rule = 0;

  bool isRule() const { return children.empty(); }
  int columns() const {
    int most = 0;
    for (const Branch& child : children) most = std::max(most, 1 + child.columns());
    return most;
  }
};

struct Drawn {
  std::string shapes;
  int middle = 0;  ///< Where the line from its parent arrives.
  int height = 0;
};

class TreeDrawing {
 public:
  explicit TreeDrawing(const Chapter& chapter) : chapter_(chapter) {
    std::vector<size_t> rules;
    for (const formats::InventoryRule& rule : chapter.dossier.inventory.rules) {
      rules.push_back(paths_.size());
      paths_.push_back(conditionsInWords(chapter.glossary, rule.when));
    }
    root_.children = branchesOf(rules, 0, mostTestColumns);
    columnWidth_ = (leafLeft - treeGap) / std::max(1, root_.columns() - 1);
  }

  Drawn draw() const {
    Drawn all = drawChildren(root_, treeGap, 0);
    all.shapes += fmt::format("<circle cx=\"3\" cy=\"{}\" r=\"3\"/>", all.middle);
    return all;
  }

 private:
  /// Of rules whose paths agree before `depth`. The last column takes all that is left of a path.
  std::vector<Branch> branchesOf(std::vector<size_t> rules, size_t depth, int columns) const {
    std::vector<Branch> branches;
    while (!rules.empty()) {
      const size_t first = rules.front();
      const std::vector<std::string>& path = paths_[first];
      const auto agreesAt = [&](size_t at) {
        return [&, at](size_t rule) {
          return at < path.size() && at < paths_[rule].size() && paths_[rule][at] == path[at];
        };
      };
      if (path.size() == depth) {
        branches.push_back({.rule = first});
        rules.erase(rules.begin());
        continue;
      }
      const auto others = columns == 1
                              ? rules.begin() + 1
                              : std::stable_partition(rules.begin(), rules.end(), agreesAt(depth));
      const std::vector<size_t> group(rules.begin(), others);
      rules.erase(rules.begin(), others);
      size_t end = depth;
      while (std::ranges::all_of(group, agreesAt(end))) ++end;
      const std::vector<std::string> lines = conditionsInWords(
          chapter_.glossary, chapter_.dossier.inventory.rules[first].when, end == depth + 1);
      std::string label =
          withoutAsides(join(std::span(lines).subspan(depth, end - depth), " and "));
      branches.push_back({std::move(label), branchesOf(group, end, columns - 1)});
    }
    return branches;
  }

  static int heightOfLines(size_t lines) {
    return static_cast<int>(lines) * treeLineHeight + 2 * treePadding - 2;
  }

  static std::vector<std::string> linesIn(std::string_view text, int width, size_t most) {
    return wrapped(text, static_cast<double>(width - 2 * treePadding) / treeTypeSize, most);
  }

  /// The first line of a rule's box is its mark.
  static std::string boxOf(const std::vector<std::string>& lines, int left, int top, int width,
                           bool isRule) {
    std::string shapes =
        fmt::format("<rect{} x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"4\"/>",
                    isRule ? "" : " class=\"test\"", left, top, width, heightOfLines(lines.size()));
    for (size_t at = 0; at < lines.size(); ++at) {
      shapes += fmt::format("<text{} x=\"{}\" y=\"{}\">{}</text>",
                            isRule && at == 0 ? " class=\"mark\"" : "", left + treePadding,
                            top + treePadding + 10 + at * treeLineHeight, escaped(lines[at]));
    }
    return shapes;
  }

  Drawn drawRule(size_t index, int left, int top) const {
    const formats::InventoryRule& rule = chapter_.dossier.inventory.rules[index];
    const RuleVerdict& result = chapter_.assessment.rules[index];
    const std::string actions = join(actionsInWords(chapter_.glossary, rule.then), "; ");
    std::vector<std::string> lines = linesIn(
        (result.name.empty() ? "" : result.name + ": ") + withoutAsides(actions), leafWidth, 3);
    lines.insert(lines.begin(),
                 fmt::format("{} {} {}{}", rule.id, signOf(result.verdict), nameOf(result.verdict),
                             result.needsValidData ? " for valid data" : ""));
    const int height = heightOfLines(lines.size()) + treePadding;
    const int middle = top + height / 2;
    return {fmt::format("<path d=\"M{} {}H{}\"/>", left, middle, leafLeft) +
                ruleShape(chapter_, index,
                          boxOf(lines, leafLeft, top + treePadding / 2, leafWidth, true)),
            middle, height};
  }

  Drawn drawChildren(const Branch& branch, int left, int top) const {
    Drawn all;
    std::vector<int> middles;
    for (const Branch& child : branch.children) {
      const Drawn one = child.isRule() ? drawRule(child.rule, left, top + all.height)
                                       : drawTest(child, left, top + all.height);
      all.shapes += one.shapes;
      all.height += one.height;
      middles.push_back(one.middle);
    }
    all.middle = (middles.front() + middles.back()) / 2;
    const int fork = left - treeGap / 2;
    std::string path = fmt::format("M{} {}H{}M{} {}V{}", left - treeGap, all.middle, fork, fork,
                                   middles.front(), middles.back());
    for (const int middle : middles) path += fmt::format("M{} {}H{}", fork, middle, left);
    all.shapes += "<path d=\"" + path + "\"/>";
    return all;
  }

  /// A condition that leads to rules alone takes the room of the columns that it does not need.
  Drawn drawTest(const Branch& branch, int left, int top) const {
    const int width = (branch.columns() == 1 ? leafLeft - left : columnWidth_) - treeGap;
    const std::vector<std::string> lines = linesIn(branch.label, width, 6);
    const int height = heightOfLines(lines.size());
    Drawn all = drawChildren(branch, left + width + treeGap, top);
    const int reach = (height + treePadding) / 2;
    const int shift = std::max(0, top + reach - all.middle);
    all.height = std::max(all.height, all.middle + reach - top) + shift;
    all.shapes += boxOf(lines, left, all.middle - height / 2, width, false);
    all.middle += shift;
    if (shift != 0) {
      all.shapes = fmt::format("<g transform=\"translate(0 {})\">{}</g>", shift, all.shapes);
    }
    return all;
  }

  const Chapter& chapter_;
  std::vector<std::vector<std::string>> paths_;
  Branch root_;
  int columnWidth_ = 0;
};

}  // namespace

std::optional<std::string> treeOf(const Chapter& chapter) {
  if (chapter.assessment.rules.size() > mostRulesInTree) return std::nullopt;
  const Drawn drawn = TreeDrawing(chapter).draw();
  if (drawn.height > pictureHeight) return std::nullopt;
  return sheetOf(drawn.height, "A tree of " + headline(chapter.assessment.totals),
                 fmt::format("<g font-size=\"{}\">{}</g>", treeTypeSize, drawn.shapes));
}

}  // namespace cobeq::report
