#include "abi/common/words.hpp"

#include "abi/common/state.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Command;
using runtime::Wait;
using runtime::Write;

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

runtime::Word word_at(Address address, std::size_t size) {
  runtime::Word word = runtime::word_at(address, size, runtime::Claim::device);
  if (!is_hip() && word.hold->kind == runtime::Kind::managed) {
    refuse(Status::invalid_value, "the word lies in {}, and CUDA allows no managed memory here",
           describe(*word.hold));
  }
  return word;
}

Command lower_wait(const MemoryOperation::Value& wait, std::size_t size, std::uint64_t mask) {
  constexpr unsigned then_flush = 1U << 30;  // nothing is ever held back
  check_flags(wait.flags, is_hip() ? 3 : 3 | then_flush);
  const std::array conditions{is_hip() ? Wait::Until::at_least : Wait::Until::reached,
                              Wait::Until::equal, Wait::Until::common_bit,
                              Wait::Until::common_zero};
  return Wait{word_at(wait.address, size), conditions[wait.flags & 3], wait.value64, mask};
}

Command lower_write(const MemoryOperation::Value& write, std::size_t size) {
  constexpr unsigned no_barrier = 1;
  if (!is_hip()) check_flags(write.flags, no_barrier);
  // ROCm ignores these flags up to 7.2. Later releases add and subtract with two of them.
  if (write.flags == 0x1000 || write.flags == 0x1001) {
    refuse(Status::not_supported, "flags ({:#x}) asks for an increment or decrement", write.flags);
  }
  return Write{word_at(write.address, size), Write::By::assigning, write.value64};
}

Command lower_reduction(const MemoryOperation::Reduction& reduction) {
  enum : unsigned { add = 0, bit_and = 5, bit_or = 6, unsigned_32 = 14, unsigned_64 = 22 };
  check_flags(reduction.flags, 0);
  const unsigned operation = reduction.reductionOp;
  if ((operation != add && operation != bit_and && operation != bit_or) ||
      (reduction.dataType != unsigned_32 && reduction.dataType != unsigned_64)) {
    refuse(Status::invalid_value, "reduction {} on data type {} is unknown", operation,
           reduction.dataType);
  }
  const Write::By bitwise = operation == bit_and ? Write::By::anding : Write::By::oring;
  return Write{word_at(reduction.address, reduction.dataType == unsigned_32 ? 4 : 8),
               operation == add ? Write::By::adding : bitwise, reduction.value};
}

Command lower(const MemoryOperation& operation, std::uint64_t mask) {
  const unsigned type = operation.waitValue.operation;
  switch (type) {
    case MemoryOperation::wait_32:
    case MemoryOperation::wait_64:
      return lower_wait(operation.waitValue, type == MemoryOperation::wait_32 ? 4 : 8, mask);
    case MemoryOperation::write_32:
    case MemoryOperation::write_64:
      return lower_write(operation.waitValue, type == MemoryOperation::write_32 ? 4 : 8);
    case MemoryOperation::flush_remote_writes:
    case MemoryOperation::barrier:
      if (is_hip()) break;
      check_flags(operation.memoryBarrier.flags, type == MemoryOperation::barrier ? 1 : 0);
      return runtime::Fence{};
    case MemoryOperation::reduction:
      if (is_hip()) break;
      return lower_reduction(operation.atomicReduction);
    default:
      break;
  }
  refuse(Status::invalid_value, "operation {} is not one that this API has", type);
}

runtime::Work work_of(Handle context, std::span<const MemoryOperation> operations,
                      std::vector<Command> commands) {
  return {.kind = runtime::Work::Kind::words,
          .commands = std::move(commands),
          .parameters = Operations{context, {operations.begin(), operations.end()}}};
}

}  // namespace

runtime::Work words_work(const MemoryOperationNode* parameters) {
  const auto [context, count, array, flags] = required(parameters, "the parameters");
  const unsigned most = is_hip() ? 256 : 255;
  if (count == 0 || count > most) {
    refuse(Status::invalid_value, "the count ({}) is not from 1 to {}", count, most);
  }
  if (count == 256) runtime::note_misuse("the count is 256, but must be less");
  check_flags(flags, 0);
  if (context != 0) context_for(context);
  const std::span operations(&required(array, "paramArray"), count);
  std::vector<Command> commands;
  commands.reserve(count);
  for (const MemoryOperation& operation : operations) {
    commands.push_back(
        base::for_entry(commands.size(), [&] { return lower(operation, all_bits); }));
  }
  return work_of(context, operations, std::move(commands));
}

void batch_memory_operations(Handle stream, unsigned count, const MemoryOperation* operations,
                             unsigned flags) {
  const auto target = stream_for(stream);
  const MemoryOperationNode parameters{target->context()->known_as, count, operations, flags};
  target->submit(words_work(&parameters));
}

void submit_operation(Handle stream, const MemoryOperation::Value& operation, std::uint64_t mask) {
  const auto target = stream_for(stream);
  const MemoryOperation whole{.waitValue = operation};
  Command command = lower(whole, mask);
  if (!target->capturing()) return target->submit(std::move(command));
  target->submit(work_of(target->context()->known_as, {&whole, 1}, {command}));
}

}  // namespace pitchwise::abi
