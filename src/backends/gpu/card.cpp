#include "backends/gpu/card.hpp"

#include <fmt/format.h>

#include <map>

#include "backends/gpu/embedded.hpp"
#include "backends/gpu/reservation.hpp"
#include "runtime/call_scope.hpp"

namespace pitchwise::gpu {
namespace {

using runtime::Status;

int attribute_of(int device, int attribute) {
  int value = 0;
  driver().cuDeviceGetAttribute(&value, attribute, device);
  return value;
}

}  // namespace

ModuleHandle load_module(const char* text) {
  constexpr std::array options{5, 6};  // the log of errors, and its size
  std::array<char, 2048> log{};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  ModuleHandle module = nullptr;
  try {
    driver().cuModuleLoadDataEx(&module, text, options.size(), options.data(), values.data());
  } catch (const Error& error) {
    const Status status = runtime::status_of(error);
    constexpr auto invalid_image = static_cast<Status>(200);
    if (status != Status::invalid_ptx && status != Status::newer_ptx &&
        status != Status::machine_code && status != invalid_image) {
      throw;
    }
    runtime::rethrow_with(
        status, Error(ErrorCode::invalid_module, fmt::format("{}: {}", error.what(), log.data())));
  }
  return module;
}

Card& Card::in(ContextHandle context) {
  // Handles are reused and ids are not.
  U64 id = 0;
  driver().cuCtxGetId(context, &id);
  thread_local std::pair<U64, Card*> last{0, nullptr};
  if (last.second != nullptr && last.first == id) return *last.second;

  static DriverMutex mutex;
  static auto* const cards = new std::map<U64, Card*>;
  const std::scoped_lock lock(mutex);
  Card*& card = (*cards)[id];
  if (card == nullptr) card = new Card(context);
  last = {id, card};
  return *card;
}

Card::Card(ContextHandle handle) : context(handle), staging_pool(handle) {
  const Driver& calls = driver();
  const InContext in_context(context);
  const RelaxedCaptureMode relaxed_capture;
  calls.cuCtxGetDevice(&ordinal);
  std::array<char, 256> name{};
  calls.cuDeviceGetName(name.data(), name.size() - 1, ordinal);
  model = name.data();
  is_drop_in = model.starts_with("Pitchwise");
  enum : int { multiprocessors = 16, wide_operations = 122, nor_waits = 123 };
  sms = static_cast<unsigned>(attribute_of(ordinal, multiprocessors));
  has_64_bit_operations = attribute_of(ordinal, wide_operations) != 0;
  has_nor_waits = attribute_of(ordinal, nor_waits) != 0;

  const runtime::InternalUse internal;
  ModuleHandle module = load_module(kernels_ptx());
  const auto kernel = [&](const std::string& suffix) {
    FunctionHandle function = nullptr;
    calls.cuModuleGetFunction(&function, module, ("pitchwise_" + suffix).c_str());
    return function;
  };
  copy_spans = {kernel("spans"), kernel("spans_many"), kernel("spans_table")};
  copy_boxes = {kernel("copy"), kernel("copy_many"), kernel("copy_table")};
  block_spans = kernel("block_spans");
  block_boxes = kernel("block_boxes");
  wait_for_word = kernel("wait");
  change_word = kernel("change");
  side_stream = make_stream();
  memory_context = context_of(side_stream);
  legacy_bridge = make_stream();
  bridge_ends = {make_event(false), make_event(false)};
}

std::optional<Range> Card::range_at(Address address) const {
  ContextHandle owner = nullptr;
  unsigned type = 0;
  Address for_kernels = 0;
  unsigned managed = 0;
  int device = 0;
  Address start = 0;
  std::size_t size = 0;
  constexpr std::array attributes{1, 2, 3, 8, 9, 11, 12};  // CUpointer_attribute, for each of these
  std::array<void*, attributes.size()> values{
      static_cast<void*>(&owner), &type, &for_kernels, &managed, &device, &start, &size};
  driver().cuPointerGetAttributes(attributes.size(), attributes.data(), values.data(), address);
  if (address - start >= size) return std::nullopt;
  if (type == 0) return Range{start, start + size, MemorySpace::device, true};

  MemorySpace space = MemorySpace::elsewhere;
  if (managed != 0) {
    space = MemorySpace::managed;
  } else if (for_kernels == address && type == cuda::CU_MEMORYTYPE_HOST) {
    space = MemorySpace::pinned;
  } else if (for_kernels == address && device == ordinal &&
             (owner == nullptr || owner == memory_context)) {
    space = MemorySpace::device;
  }
  Range range{start, start + size, space};
  if (managed == 0 && type == cuda::CU_MEMORYTYPE_DEVICE) {
    const std::optional<MappedPart> part = mapped_part_at(address);
    range.is_sparse =
        part &&
        (!part->bytes.holds({range.low, range.high}) ||
         (space == MemorySpace::device && part->protection != base::Protection::read_write));
  }
  return range;
}

}  // namespace pitchwise::gpu
