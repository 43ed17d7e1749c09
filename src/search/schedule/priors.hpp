// What goals are worth, and what each way of seeking them has yielded over many programs.
#pragma once

#include "schedule/agenda.hpp"
#include "schedule/scheduler.hpp"

namespace cobeq::search {

/// It is run before all others, whatever it yields.
bool isOwed(Arm arm);
/// With an arm for each `Arm::index`.
Scheduler makeScheduler();
/// What it is worth to have a witness of this merit. A mutant that shows is worth 2.
double worthOf(const Goal& goal, const Merit& merit);

}  // namespace cobeq::search
