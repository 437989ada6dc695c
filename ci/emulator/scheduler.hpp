// Runs one launch to its end.
#pragma once
#include "machine.hpp"

#include <string>

namespace emu {

// Returns what went wrong, or nothing. Only one launch runs at a time.
std::string run_grid(const Kernel& kernel, unsigned blocks, unsigned threads, void** parameters,
                     unsigned long long seed);

} // namespace emu
