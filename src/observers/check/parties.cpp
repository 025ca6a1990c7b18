#include "observers/check/parties.hpp"

#include <fmt/format.h>

#include "observers/sites/sites.hpp"

namespace pitchwise::check {

Party party_of(const char* role, Caller caller, const QueueOrder* queue) {
  Party party{.role = role,
              .call = observers::call_at(caller.node != 0 ? caller.node : caller.site)};
  party.stack = observers::stack_at(caller.node != 0 ? caller.node : caller.site);
  if (caller.node != 0) party.graph_launch = observers::stack_at(caller.site);
  if (queue == nullptr) return party;
  party.stream = queue->name;
  const std::vector<observers::Frame> made = observers::stack_at(queue->made_at);
  if (!made.empty() && !made.front().file.empty() && caller.node == 0) {
    party.stream += fmt::format(" (made at {}:{})", made.front().file, made.front().line);
  }
  return party;
}

Party party_of(const char* role, const LifetimeEvent& event) {
  return party_of(role, Caller{event.site}, event.epoch.queue.get());
}

std::string title(const Party& party) {
  return party.kernel.empty() ? party.call : fmt::format("kernel {}", party.kernel);
}

Finding about(const AllocationShadow& shadow, Finding finding) {
  finding.memory = shadow.description;
  if (shadow.made.site != 0) finding.parties.push_back(party_of("allocation", shadow.made));
  return finding;
}

}  // namespace pitchwise::check
