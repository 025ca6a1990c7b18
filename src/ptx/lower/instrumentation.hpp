// What a watched kernel does beside its own work.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

/// Writes the code that comes before an access. `address` is in the space `named`, and `stored` is
/// what a store is about to write.
void watch_access(InstructionContext& ctx, Space named, const Value& address,
                  std::span<const Value> stored);

/// For a function's entry block: defines the values that the others here use. `own_stack` is the
/// thread's offset in the stacks.
void begin_watching(Ir& ir, const Value& own_stack);
/// Defines @end_region(%info, %thread, %unwritten), which logs what a thread has kept in the word
/// %unwritten. The thread loop clears that word before each thread.
void write_end_of_region(Ir& ir, const CodegenState& codegen);

/// For the start of a function: marks its local variables as unwritten.
void mark_frame(Ir& ir, const WatchPlan& watch, const Function& function);
/// The same for what alloca has taken, at a local address.
void mark_unwritten(Ir& ir, const WatchPlan& watch, const Value& start, const Value& bytes);

/// For a jump that closes a loop.
void burn_fuel(Ir& ir, const Value& site);

}  // namespace pitchwise::ptx
