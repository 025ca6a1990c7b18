#include "abi/common/memory_ops.hpp"

#include "abi/common/state.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Command;
using runtime::WaitValue;
using runtime::WriteValue;

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

runtime::Word word_at(Address address, std::size_t size) {
  runtime::Word word =
      runtime::word_at(address, size, runtime::DeclaredMemory::device, backend().allocations);
  if (!dialect().memory_ops.take_managed_memory &&
      word.allocation->kind == runtime::Kind::managed) {
    refuse(Status::invalid_value, "the word lies in {}, and CUDA allows no managed memory here",
           describe(*word.allocation));
  }
  return word;
}

Command lower_wait(const MemoryOperation::Value& wait, std::size_t size, std::uint64_t mask) {
  check_flags(wait.flags, dialect().memory_ops.wait_flags);
  const std::array conditions{dialect().memory_ops.greater_or_equal, WaitValue::Until::equal,
                              WaitValue::Until::common_bit, WaitValue::Until::common_zero};
  return WaitValue{word_at(wait.address, size), conditions[wait.flags & 3], wait.value64, mask};
}

Command lower_write(const MemoryOperation::Value& write, std::size_t size) {
  check_flags(write.flags, dialect().memory_ops.write_flags);
  // Releases of ROCm after 7.2 add and subtract with these.
  if (write.flags == 0x1000 || write.flags == 0x1001) {
    refuse(Status::not_supported, "flags ({:#x}) asks for an increment or decrement", write.flags);
  }
  return WriteValue{word_at(write.address, size), WriteValue::By::assigning, write.value64};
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
  const WriteValue::By bitwise =
      operation == bit_and ? WriteValue::By::anding : WriteValue::By::oring;
  return WriteValue{word_at(reduction.address, reduction.dataType == unsigned_32 ? 4 : 8),
                    operation == add ? WriteValue::By::adding : bitwise, reduction.value};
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
      if (!dialect().memory_ops.have_barriers_and_reductions) break;
      check_flags(operation.memoryBarrier.flags, type == MemoryOperation::barrier ? 1 : 0);
      return runtime::Fence{};
    case MemoryOperation::reduction:
      if (!dialect().memory_ops.have_barriers_and_reductions) break;
      return lower_reduction(operation.atomicReduction);
    default:
      break;
  }
  refuse(Status::invalid_value, "operation {} is not one that this API has", type);
}

runtime::Work work_of(Handle context, std::span<const MemoryOperation> operations,
                      std::vector<Command> commands) {
  return {.kind = runtime::Work::Kind::memory_ops,
          .commands = std::move(commands),
          .parameters = Operations{context, {operations.begin(), operations.end()}}};
}

}  // namespace

runtime::Work memory_ops_work(const MemoryOperationNode* parameters) {
  const auto [context, count, array, flags] = required(parameters, "the parameters");
  const unsigned most = dialect().memory_ops.most_in_batch;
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
  const MemoryOperationNode parameters{target->context()->vendor_handle, count, operations, flags};
  target->submit(memory_ops_work(&parameters));
}

void batch_fenced_operations(Handle stream, unsigned count, const MemoryOperation* operations,
                             unsigned flags) {
  const bool is_readable = operations != nullptr && count <= dialect().memory_ops.most_in_batch;
  for (std::size_t index = 0; is_readable && index < count; ++index) {
    const MemoryOperation::Value& each = operations[index].waitValue;
    if (each.operation == MemoryOperation::write_32 || each.operation == MemoryOperation::write_64)
      base::for_entry(index, [&] { check_flags(each.flags, 0); });
  }
  batch_memory_operations(stream, count, operations, flags);
}

void submit_operation(Handle stream, const MemoryOperation::Value& operation, std::uint64_t mask) {
  const auto target = stream_for(stream);
  const MemoryOperation whole{.waitValue = operation};
  Command command = lower(whole, mask);
  if (!target->capturing()) return target->submit(std::move(command));
  target->submit(work_of(target->context()->vendor_handle, {&whole, 1}, {command}));
}

}  // namespace pitchwise::abi
