// Faults in words.
#include "ptx/compile/linkage.hpp"
#include "ptx/lower/opcodes.hpp"
#include "ptx/run/launch.hpp"

namespace pitchwise::ptx {
namespace {

std::string show(const base::Extent3& at) {
  return fmt::format("({}, {}, {})", at[0], at[1], at[2]);
}

std::string show_thread(std::uint32_t thread, const base::Extent3& block) {
  return "thread " + show(coordinates_of(thread, block));
}

std::string what_happened(const Fault& fault) {
  switch (fault.cause) {
    case Cause::illegal_address:
      return fault.address ? fmt::format("illegal address {:#x}", *fault.address)
                           : "illegal address";
    case Cause::illegal_instruction:
      return "a barrier's number is above 15, or its count of threads is no multiple of 32";
    case Cause::invalid_call:
      return "the target of an indirect call or branch is not valid";
    case Cause::invalid_texture:
      return "the handle is not that of a live object of this kind";
    case Cause::outside_surface:
      return "the coordinates lie outside the surface; x counts bytes";
    case Cause::invalid_free:
      return fmt::format("free() of {:#x}, which is freed already or not from malloc()",
                         fault.address.value_or(0));
    case Cause::stack_overflow:
      return "stack overflow";
    case Cause::failed_assertion:
      return fault.detail;
    case Cause::deadlock:
      return "deadlock, waiting for threads that can never come";
    default:
      return "trap";
  }
}

}  // namespace

void report(const CompiledKernel& kernel, const Launch& launch, const BlockFault& found) {
  Fault fault = found.fault;
  // A test for that would keep the sampling from being vectorised, so a dead texture lies at
  // address 0.
  if (fault.address == 0U && fault.site &&
      kernel.sites[*fault.site].instruction->opcode == sample_opcode)
    fault.cause = Cause::invalid_texture;
  const auto where = [&](std::uint32_t site) {
    const Instruction& instruction = *kernel.sites[site].instruction;
    return fmt::format("{} at {}", full_name(instruction), describe(kernel.module, instruction));
  };
  std::string message = fmt::format(
      "kernel {}, block {}, {}: {}", kernel.info.name, show(found.block),
      fault.thread ? show_thread(*fault.thread, launch.shape.block) : "one of its threads",
      what_happened(fault));
  if (fault.site) {
    message +=
        fault.cause == Cause::stack_overflow ? ", in the function that starts with " : ", in ";
    message += where(*fault.site);
  }
  if (fault.other) {
    message += fmt::format("; {} waits in {}", show_thread(fault.other->second, launch.shape.block),
                           where(fault.other->first));
  }
  throw Failure(fault.cause, message);
}

}  // namespace pitchwise::ptx
