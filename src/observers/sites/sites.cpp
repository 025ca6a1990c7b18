#include "observers/sites/sites.hpp"

#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "observers/sites/libraries.hpp"
#include "observers/sites/python.hpp"
#include "observers/sites/symbols.hpp"
#include "plan/region.hpp"
#include "runtime/lock.hpp"

namespace pitchwise::observers {
namespace {

using plan::Address;

constexpr std::size_t most_frames = 64;

struct SiteKey {
  const char* name = "";
  std::vector<Address> returns;
  std::vector<PythonLine> python;

  friend auto operator<=>(const SiteKey&, const SiteKey&) = default;
};

struct SiteTable {
  SiteTable() {
    pthread_atfork([] { instance().mutex.lock(); }, [] { instance().mutex.unlock(); },
                   [] { instance().mutex.unlock(); });
  }
  static SiteTable& instance() {
    static auto* const only = new SiteTable;  // static destructors may make calls
    return *only;
  }

  CallSite number(SiteKey key) {
    const std::scoped_lock lock(mutex);
    const auto [entry, fresh] = sites.emplace(std::move(key), keys.size() + 1);
    if (fresh) keys.push_back(&entry->first);
    return entry->second;
  }

  std::mutex mutex;
  std::map<SiteKey, CallSite> sites;
  std::vector<const SiteKey*> keys;
};

// A stack that has been unwound: its return addresses, and the stack slots that held them.
struct UnwoundStack {
  const char* name = nullptr;
  Address top = 0;
  CallSite site = 0;
  std::size_t count = 0;
  std::array<Address, most_frames> returns;
  std::array<const Address*, most_frames> slots;

  // Whether the thread's stack still holds these return addresses. Goes from the innermost out: a
  // matching address fixes the size of the next frame, so the next slot is safe to read.
  [[nodiscard]] __attribute__((no_sanitize("address", "thread"))) bool is_current() const {
    for (std::size_t level = 0; level < count; ++level) {
      if (*slots[level] != returns[level]) return false;
    }
    return true;
  }

  // Frames below `top` are the unwinder's own.
  static _Unwind_Reason_Code add_frame(_Unwind_Context* context, void* argument) {
    auto& stack = *static_cast<UnwoundStack*>(argument);
    const Address frame = _Unwind_GetCFA(context);
    if (_Unwind_GetIP(context) == 0) return _URC_END_OF_STACK;
    if (frame <= stack.top) return _URC_NO_REASON;
    stack.returns[stack.count] = _Unwind_GetIP(context);
    stack.slots[stack.count] = reinterpret_cast<const Address*>(frame) - 1;
    return ++stack.count < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

  [[nodiscard]] SiteKey key(std::vector<PythonLine> python = {}) const {
    return {name, {returns.begin(), returns.begin() + count}, std::move(python)};
  }
};

// A set-associative cache of a thread's recent stacks, indexed by call name and stack depth.
struct StackCache {
  static constexpr std::size_t sets = 16;
  static constexpr std::size_t ways = 8;

  std::array<std::array<UnwoundStack, ways>, sets> stacks;
  std::size_t next_victim = 0;
};

// Not a thread_local object: the main thread's would be gone before static destructors make calls.
StackCache& stack_cache() {
  static constinit thread_local StackCache* mine = nullptr;
  if (mine != nullptr) return *mine;
  static const pthread_key_t slot = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* /*stack_cache*/) { delete std::exchange(mine, nullptr); });
    return made;
  }();
  mine = new StackCache;
  pthread_setspecific(slot, mine);
  return *mine;
}

const UnwoundStack& this_stack(const char* name, Address top) {
  StackCache& all = stack_cache();
  auto& set =
      all.stacks[((top ^ plan::address_of(name)) * 0x9e3779b97f4a7c15 >> 32) % StackCache::sets];
  for (const UnwoundStack& stack : set) {
    if (stack.top == top && stack.name == name && stack.is_current()) return stack;
  }
  UnwoundStack& stack = set[all.next_victim++ % StackCache::ways];
  stack.name = name;
  stack.top = top;
  stack.count = 0;
  _Unwind_Backtrace(UnwoundStack::add_frame, &stack);
  stack.site = SiteTable::instance().number(stack.key());
  return stack;
}

std::vector<PythonLine> python_lines_of(const runtime::ApiCall* call) {
  if (call == nullptr || call->site == 0) return {};
  SiteTable& table = SiteTable::instance();
  const std::scoped_lock lock(table.mutex);
  return table.keys[call->site - 1]->python;
}

}  // namespace

[[gnu::noinline]] CallSite capture_site(const runtime::ApiCall& call) {
  const UnwoundStack& stack = this_stack(call.name, plan::address_of(__builtin_frame_address(0)));
  // Python's lock must not be taken under the runtime's, so a nested call reuses the outer's lines.
  std::vector<PythonLine> python =
      runtime::holds_lock() ? python_lines_of(call.outer) : python_stack();
  if (python.empty()) return stack.site;
  // The interpreter's own frames change as it specialises a loop, and would split its sites.
  SiteKey key = stack.key(std::move(python));
  key.returns.erase(std::ranges::find_if(key.returns, is_in_python), key.returns.end());
  return SiteTable::instance().number(std::move(key));
}

const char* call_at(CallSite site) {
  SiteTable& table = SiteTable::instance();
  const std::scoped_lock lock(table.mutex);
  return site == 0 ? "" : table.keys[site - 1]->name;
}

std::vector<Frame> stack_at(CallSite site) {
  if (site == 0) return {};
  SiteTable& table = SiteTable::instance();
  const std::scoped_lock lock(table.mutex);
  const SiteKey& key = *table.keys[site - 1];
  std::vector<Frame> frames = frames_of(key.returns);
  for (Frame& frame : frames) frame.is_library = is_in_library(frame);
  if (!key.python.empty()) {
    // Under Python, keep only native frames whose source file exists: the user's own extensions.
    std::erase_if(frames, [](const Frame& frame) { return access(frame.file.c_str(), F_OK) != 0; });
    for (const PythonLine& line : key.python) frames.push_back(frame_of(line));
  }
  // A framework's frames tell what it was doing for the user's line. Our own package's do not.
  const auto caller = std::ranges::find_if(key.python, [](const PythonLine& line) {
    return line.code->file.find("-packages/pitchwise/") == std::string::npos;
  });
  const bool is_under_framework = caller != key.python.end() && caller->is_library;
  if (!is_under_framework && !std::ranges::all_of(frames, &Frame::is_library)) {
    std::erase_if(frames,
                  [](const Frame& frame) { return frame.is_library && !is_made_from_text(frame); });
  }
  return frames;
}

}  // namespace pitchwise::observers
