// What suite.hpp includes for its normalisations.
#pragma once

#include "cobeq/formats/normalisations.hpp"
