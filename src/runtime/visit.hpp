// One call of the API, as observers see it.
#pragma once

#include <optional>
#include <pitchwise/error.hpp>

#include "plan/region_list.hpp"

namespace pitchwise::runtime {

/// Stands for a call's name and its caller's stack. 0 is none.
using Site = std::uint32_t;

/// Lasts for a call, and is made before the runtime's lock is taken. It does nothing while there
/// are no observers.
class Visit {
 public:
  /// The vendors leave undefined some things to which the native API gives a meaning.
  enum class Rules : std::uint8_t { native, vendor };

  /// What the layers below find out on the way, for observers to read.
  struct Notes {
    const char* name;
    Rules rules;
    Site site = 0;
    /// Where the graph node was made whose commands are being submitted.
    Site node = 0;
    /// The address that a refusal is about.
    plan::Address blamed = 0;
    /// Sources of the next command that are not read in stream order.
    plan::RegionList read_during_call = {};
    plan::RegionList read_any_time = {};
    /// The call returns only when the next command has run.
    bool blocks = false;
    /// The next command has its source only from `read_during_call`, although it is not staged.
    bool as_if_staged = false;
  };

  Visit(const char* name, Rules rules);
  ~Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  /// Tells observers that the call fails.
  void refuse(const Error& error) const;

  /// Those of this thread's call; null outside a call, and while there are no observers.
  static Notes* notes();
  static Site site() { return notes() != nullptr ? notes()->site : 0; }

 private:
  std::optional<Notes> notes_;
  Notes* outer_ = nullptr;
};

/// Notes the address that the refusal to come is about.
void blame(plan::Address address);

/// In the order of the vendors' access orders.
enum class SourceRead : std::uint8_t { in_order, during_call, any_time };
void note_source(const plan::RegionRef& region, SourceRead read);

}  // namespace pitchwise::runtime
