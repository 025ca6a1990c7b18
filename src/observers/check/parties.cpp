#include "observers/check/parties.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "observers/sites/sites.hpp"
#include "runtime/status.hpp"

namespace pitchwise::check {

Party party_of(const char* role, Caller caller, const QueueOrder* queue) {
  Party party{.role = role,
              .call = observers::call_at(caller.node != 0 ? caller.node : caller.site)};
  party.stack = observers::stack_at(caller.node != 0 ? caller.node : caller.site);
  if (caller.node != 0) party.graph_launch = observers::stack_at(caller.site);
  if (queue == nullptr) return party;
  party.stream = queue->name;
  const std::vector<observers::Frame> made = observers::stack_at(queue->made_at);
  if (made.empty() || caller.node != 0) return party;
  if (const observers::Frame& own = own_frame(made); !own.file.empty()) {
    party.stream += fmt::format(" (made at {}:{})", own.file, own.line);
  }
  return party;
}

Party party_of(const char* role, const LifetimeEvent& event) {
  return party_of(role, Caller{event.site}, event.epoch.queue.get());
}

std::string name_of_thread(const base::Extent3& block, const base::Extent3& thread) {
  return fmt::format("block ({}), thread ({})", fmt::join(block, ", "), fmt::join(thread, ", "));
}

std::string title(const Party& party) {
  return party.kernel.empty() ? party.call : fmt::format("kernel {}", party.kernel);
}

Finding about(const AllocationShadow& shadow, Finding finding) {
  finding.memory = shadow.description;
  if (shadow.made.site != 0) finding.parties.push_back(party_of("allocation", shadow.made));
  return finding;
}

void add_capture(Finding& finding, const Error& error) {
  const runtime::CaptureHistory capture = runtime::capture_in(error);
  if (capture.began == 0) return;
  const Party began = party_of("capture", Caller{capture.began});
  finding.message +=
      capture.is_of_other_thread ? "; another thread began the capture" : "; the capture began";
  finding.message +=
      began.stack.empty() ? " with " + began.call : " at " + show(own_frame(began.stack));
  finding.parties.push_back(began);
  const runtime::Status status = runtime::status_of(error);
  if (capture.invalidated != 0) {
    finding.parties.push_back(party_of("cause", Caller{capture.invalidated}));
    finding.fix =
        fmt::format("keep {} out of the capture, and capture again", finding.parties.back().call);
  } else if (status == runtime::Status::capture_unsupported ||
             status == runtime::Status::capture_implicit) {
    finding.fix = "make the call before the capture begins or after it has ended";
  }
}

}  // namespace pitchwise::check
