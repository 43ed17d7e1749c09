// Requests to services and absent programs, and what CICS does beside answering them.
#pragma once

#include <string>

#include "seam.hpp"

namespace cobeq::machine {

// deliveries.cpp
/// `sent` has an entry for each parameter.
Room roomOf(Run& run, const program::Request& request, std::span<const Held> sent);
/// Data that is too long for the room changes the status that was asked for.
void deliverReply(Run& run, program::RequestId id, Asked& asked, const Room& room);
/// The bytes are unset, and a reply of this call has left them so.
bool isLeftUndefined(const Run& run, Extent extent);

// cics_handling.cpp
/// Does what a HANDLE, IGNORE, PUSH or POP asks. Any other request is left alone.
void noteHandlers(Run& run, const program::Request& request);
/// Sets the diversion that the reply or the attention key leads to, or abends.
void takeConditions(Run& run, const program::Effect& effect, const Asked& asked);
/// The diversion of the HANDLE ABEND that takes an abend, which ends the run if there is none.
uint32_t takeAbend(Run& run, const std::string& code);

// cics_time.cpp
/// Gives ASKTIME and FORMATTIME their results. Any other request is left alone.
void tellTime(Run& run, const program::Effect& effect);

// pointers.cpp
/// Of a parameter that follows a pointer: whether the pointer leads to its value. It stops a run
/// whose pointer leads to storage that the request has no parameter for.
bool isPointedAt(Run& run, const program::Request& request, const program::Parameter& parameter);
/// Stops a run that gives its caller a pointer whose meaning the outputs do not show.
void checkReturnedPointers(Run& run);

// cics_deedit.cpp
/// Does what BIF DEEDIT asks, to the first `size` bytes of its field.
void deEdit(Run& run, const program::Effect& effect, uint32_t size);

/// How many of an item's bytes its LENGTH lets through.
uint32_t limitOf(Run& run, const program::Parameter& parameter, uint32_t size);

}  // namespace cobeq::machine
