#include "backends/gpu/memory_ops.hpp"

#include <thread>

#include "backends/gpu/job.hpp"

namespace pitchwise::gpu {
namespace {

using runtime::WaitValue;
using runtime::WriteValue;

static_assert(static_cast<U32>(WaitValue::Until::common_zero) ==
                  static_cast<U32>(Condition::common_zero) &&
              static_cast<U32>(WriteValue::By::oring) == static_cast<U32>(Change::oring));

U64 bits_of(const runtime::Word& word) { return ~U64{0} >> (64 - (8 * word.size)); }

template <class Kind>
WordOperation operation_on(const runtime::Word& word, Kind kind, U64 value, U64 mask = ~U64{0}) {
  return {word.address, value & bits_of(word), mask & bits_of(word), static_cast<U32>(word.size),
          static_cast<U32>(kind)};
}

bool driver_takes(const runtime::Word& word, MemorySpace space, const Card& card) {
  return space != MemorySpace::managed && (word.size == 4 || card.has_64_bit_operations);
}

// CUstreamWaitValue_flags, which has no mask and no plain comparison.
std::optional<unsigned> flags_for(const WaitValue& wait, const Card& card) {
  if ((~wait.mask & bits_of(wait.word)) != 0) return std::nullopt;
  if (wait.until == WaitValue::Until::reached) return 0;
  if (wait.until == WaitValue::Until::equal) return 1;
  if (wait.until == WaitValue::Until::common_bit) return 2;
  if (wait.until == WaitValue::Until::common_zero && card.has_nor_waits) return 3;
  return std::nullopt;
}

void submit(const MemoryOperation& operation, const Target& target) {
  driver().cuStreamBatchMemOp(target.stream, 1, &operation, 0);
}

template <class Visit>
auto with_word(const runtime::Word& word, const Visit& visit) {
  if (word.size == 4) return visit(std::atomic_ref(*reinterpret_cast<U32*>(word.address)));
  return visit(std::atomic_ref(*reinterpret_cast<U64*>(word.address)));
}

}  // namespace

void submit(const WaitValue& wait, MemorySpace space, const Target& target) {
  WordOperation operation = operation_on(wait.word, wait.until, wait.value, wait.mask);
  const std::optional<unsigned> flags = flags_for(wait, target.card);
  if (!flags || !driver_takes(wait.word, space, target.card)) {
    return launch(target.card.wait_for_word, 1, 1, &operation, target.stream);
  }
  submit({.type = wait.word.size == 4 ? MemoryOperation::wait_32 : MemoryOperation::wait_64,
          .address = operation.address,
          .value = operation.value,
          .flags = *flags},
         target);
}

void submit(const WriteValue& write, MemorySpace space, const Target& target) {
  WordOperation operation = operation_on(write.word, write.by, write.value);
  if (write.by != WriteValue::By::assigning || !driver_takes(write.word, space, target.card)) {
    return launch(target.card.change_word, 1, 1, &operation, target.stream);
  }
  submit({.type = write.word.size == 4 ? MemoryOperation::write_32 : MemoryOperation::write_64,
          .address = operation.address,
          .value = operation.value},
         target);
}

void submit_fence(const Target& target) { submit({.type = MemoryOperation::barrier}, target); }

void run_on_host(const WaitValue& wait) {
  const WordOperation operation = operation_on(wait.word, wait.until, wait.value, wait.mask);
  while (!with_word(wait.word, [&](auto word) { return operation.is_met_by(word.load()); })) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

void run_on_host(const WriteValue& write) {
  const WordOperation operation = operation_on(write.word, write.by, write.value);
  with_word(write.word, [&](auto word) {
    auto seen = word.load();
    while (!word.compare_exchange_weak(seen,
                                       static_cast<decltype(seen)>(operation.applied_to(seen)))) {
    }
  });
}

}  // namespace pitchwise::gpu
