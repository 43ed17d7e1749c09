// Pairs the files of two folders, and gives each version its own copybooks.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {
namespace fs = std::filesystem;
namespace {

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path wholePath(const fs::path& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

/// The folders that hold one version each: `r1` and `r2`, for `r1/src/A.cbl` and `r2/src/A.cbl`.
Both<fs::path> rootsOf(const Both<fs::path>& paths) {
  Both<fs::path> roots;
  for (const size_t side : bothSides) {
    const fs::path whole = wholePath(paths[side]);
    roots[side] = isFolder(whole) ? whole : whole.parent_path();
  }
  while (roots[older] != roots[newer] && roots[older].filename() == roots[newer].filename())
    roots = {roots[older].parent_path(), roots[newer].parent_path()};
  return roots;
}

/// The way to the folder from the other version's root, if it lies in that tree.
std::optional<fs::path> placeInOther(const fs::path& folder, const Both<fs::path>& roots,
                                     size_t side) {
  const auto within = [&](size_t its) {
    const fs::path relative = wholePath(folder).lexically_relative(roots[its]);
    return relative.empty() || *relative.begin() == ".." ? std::nullopt : std::optional(relative);
  };
  const bool isOwn =
      within(side) && roots[side].native().size() >= roots[otherSide(side)].native().size();
  return isOwn ? std::nullopt : within(otherSide(side));
}

std::vector<project::Request> requestsOf(const PairOptions& options, size_t side) {
  project::SourceOptions source = options.source;
  source.sources = {options.paths[side]};
  return project::findRequests(source);
}

void giveOwnFolders(const PairOptions& options, size_t side, project::Request& request) {
  const Both<fs::path> roots = rootsOf(options.paths);
  std::vector<formats::Placed> folders;
  for (const fs::path& folder : options.ownCopybookFolders[side])
    folders.push_back({folder.string()});
  // A folder in the other version's tree gives way to its like in this one, and comes last.
  std::vector<formats::Placed> last;
  for (const formats::Placed& folder : request.wanted.settings.copybooks) {
    const std::optional<fs::path> place = placeInOther(folder.text, roots, side);
    const bool hasLike = place && isFolder(roots[side] / *place);
    if (hasLike) last.push_back(folder);
    folders.push_back(hasLike ? formats::Placed{(roots[side] / *place).lexically_normal().string()}
                              : folder);
  }
  std::ranges::move(last, std::back_inserter(folders));
  request.wanted.settings.copybooks = std::move(folders);
  request.read.folders = project::readOptionsOf(request.wanted.settings).folders;
}

bool isConfigured(const project::Request& request) { return !request.wanted.name.text.empty(); }

/// The requests of one file.
struct Filed {
  fs::path relative;
  std::vector<project::Request> requests;
  bool isPaired = false;
};

std::vector<Filed> filesOf(std::vector<project::Request> requests, const fs::path& root) {
  std::vector<Filed> files;
  for (project::Request& request : requests) {
    const fs::path relative = wholePath(request.source()).lexically_relative(wholePath(root));
    if (files.empty() || files.back().relative != relative) files.push_back({relative});
    files.back().requests.push_back(std::move(request));
  }
  return files;
}

bool isSameEntry(const formats::DecisionConfiguration& a, const formats::DecisionConfiguration& b) {
  const auto textOf = [](const std::optional<formats::Placed>& one) {
    return one ? upperCase(one->text) : "";
  };
  return textOf(a.paragraph) == textOf(b.paragraph) && textOf(a.entry) == textOf(b.entry);
}

/// A file that the configuration does not name takes each decision of the other.
void pairFiles(const PairOptions& options, const Both<Filed*>& files, Pairing& pairing) {
  const size_t leader = isConfigured(files[older]->requests.front()) ? older : newer;
  const std::vector<project::Request>& others = files[otherSide(leader)]->requests;
  for (const project::Request& request : files[leader]->requests) {
    const auto like = std::ranges::find_if(others, [&](const project::Request& other) {
      return isSameEntry(request.wanted, other.wanted);
    });
    RequestPair pair{.assumptions = options.assumptions};
    pair.requests[leader] = request;
    project::Request& partner = pair.requests[otherSide(leader)];
    const bool areLone = others.size() == 1 && files[leader]->requests.size() == 1;
    partner = like != others.end() ? *like : others.front();
    if (like == others.end() && !areLone) partner.wanted = {.source = partner.wanted.source};
    if (isConfigured(request) && !isConfigured(partner)) {
      partner.wanted.settings = request.wanted.settings;
      partner.wanted.paragraph = request.wanted.paragraph;
      partner.wanted.entry = request.wanted.entry;
      partner.read = request.read;
    }
    for (const size_t side : bothSides) giveOwnFolders(options, side, pair.requests[side]);
    pairing.pairs.push_back(std::move(pair));
  }
  files[older]->isPaired = files[newer]->isPaired = true;
}

/// By their paths, then by their names, and then without their extensions.
void pairFolders(const PairOptions& options, Both<std::vector<Filed>>& files, Pairing& pairing) {
  using Naming = std::string (*)(const fs::path&);
  const std::array<Naming, 2> namings{
      [](const fs::path& path) { return path.string(); },
      [](const fs::path& path) { return upperCase(path.stem().string()); }};
  for (const Naming naming : namings) {
    std::map<std::string, Both<std::vector<Filed*>>> byName;
    for (const size_t side : bothSides) {
      for (Filed& file : files[side]) {
        if (!file.isPaired) byName[naming(file.relative)][side].push_back(&file);
      }
    }
    for (const auto& [name, alike] : byName) {
      if (alike[older].size() == 1 && alike[newer].size() == 1)
        pairFiles(options, {alike[older].front(), alike[newer].front()}, pairing);
    }
  }
  for (const size_t side : bothSides) {
    for (const Filed& file : files[side]) {
      if (!file.isPaired) pairing.unpaired[side].push_back(file.relative.string());
    }
  }
}

}  // namespace

Pairing pairRequests(const PairOptions& options) {
  Pairing pairing{.isOfFolders = isFolder(options.paths[older])};
  for (const fs::path& path : options.paths) {
    if (std::error_code ignored; !fs::exists(path, ignored))
      throw InputError({path.string()}, "there is no such file or folder", "check its path");
  }
  if (pairing.isOfFolders != isFolder(options.paths[newer])) {
    throw InputError({options.paths[newer].string()}, "a file cannot be compared with a folder",
                     "name two files, or two folders");
  }
  Both<std::vector<Filed>> files;
  for (const size_t side : bothSides) {
    PairOptions own = options;
    // A name may be that of a decision or a program which only the old version has.
    if (side == newer && !pairing.isOfFolders) own.source.decision.reset();
    files[side] = filesOf(requestsOf(own, side), options.paths[side]);
  }
  if (pairing.isOfFolders) {
    pairFolders(options, files, pairing);
  } else {
    pairFiles(options, {&files[older].front(), &files[newer].front()}, pairing);
  }
  return pairing;
}

}  // namespace cobeq::versions
