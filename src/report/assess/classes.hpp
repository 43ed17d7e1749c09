// The fixtures and rules of a decision by class, and what an excluded class leaves untested.
#pragma once

#include <vector>

#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

std::vector<ExcludedClass> excludedClassesOf(const Dossier& dossier);

/// Gives each rule its class, and counts the fixtures. The rules have been judged.
void countClasses(Assessment& assessment);

}  // namespace cobeq::report
