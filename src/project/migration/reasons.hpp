// Supplies the kinds and arguments of what older files have only in words.
#pragma once

#include "cobeq/project/migration.hpp"

namespace cobeq::project {

void supplyReasons(formats::Suite& suite);
void supplyReasons(formats::Inventory& inventory);

}  // namespace cobeq::project
