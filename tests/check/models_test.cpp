// The structures that keep the checker's cost in step with the work, at sizes that the random
// programs do not reach. Each is held to a model that compares everything with everything.
#include <gtest/gtest.h>

#include <set>

#include "observers/check/operation.hpp"
#include "support/random.hpp"

namespace pitchwise::check {
namespace {

using testing::Random;

Box random_box(Random& random, std::size_t room) {
  const std::size_t width = random.one_in(40) ? random.between(1, room / 4) : random.between(1, 12);
  Box box{random.between(1, room), width};
  if (random.one_in(8)) return box;
  // Some have too many rows for a grid.
  box.rows = width < 4 && random.one_in(40) ? 1100 : random.between(2, 4);
  box.pitch = width + random.between(1, room / box.rows);
  if (!random.one_in(8)) return box;
  box.slices = 2;
  box.slice_pitch = (box.rows * box.pitch) + random.between(0, 64);
  return box;
}

TEST(BoxLog, FindsEachOverlapOnceAmongUnlikePitches) {
  Random random(1);
  BoxLog log;
  std::vector<Box> boxes;
  std::uint32_t retired = 0;
  std::size_t overlapping = 0;
  for (std::uint32_t step = 0; step < 2500; ++step) {
    const Box box = random_box(random, 100'000);
    const std::size_t above = random.one_in(4) ? random.between(0, step) : 0;
    std::multiset<std::size_t> found;
    log.search(box, above,
               [&](const BoxLog::Entry& entry, bool& /*done*/) { found.insert(entry.tag); });
    std::multiset<std::size_t> wanted;
    for (std::size_t index = std::max<std::size_t>(above, retired); index < step; ++index) {
      if (overlaps(boxes[index], box)) wanted.insert(index);
    }
    ASSERT_EQ(found, wanted) << "step " << step;
    overlapping += found.size();
    log.add({boxes.emplace_back(box), step + 1, step});
    if (step % 700 == 699) log.retire(retired += 300);
  }
  EXPECT_GT(overlapping, 2500U);
}

// Many queues that follow each other at random, and a host that waits now and then.
class ManyQueues {
 public:
  ManyQueues(std::uint64_t seed, std::size_t count)
      : random_(seed), host_knows_(count), clocks_(count, {Clock(count)}) {
    while (queues_.size() < count) queues_.push_back(std::make_shared<QueueState>("", 0, 0));
  }
  ~ManyQueues() {  // NOLINT(bugprone-exception-escape): that would rightly end the test
    for (std::size_t queue = 0; queue < queues_.size(); ++queue) wait_for(queue);
  }
  ManyQueues(const ManyQueues&) = delete;
  ManyQueues& operator=(const ManyQueues&) = delete;

  /// With `joins`, the queues follow each other so often that most accesses are ordered.
  void step(bool joins) {
    const std::size_t queue = any_queue();
    if (random_.one_in(400)) return wait_for(queue);
    if (joins) follow(queue, last_user_, clocks_[last_user_].size() - 1);
    for (std::size_t edges = random_.between(0, 2); edges > 0; --edges) {
      const std::size_t other = any_queue();
      const std::size_t last = clocks_[other].size() - 1;
      follow(queue, other, last - random_.between(0, std::min<std::size_t>(last, 3)));
    }
    use(queue);
    last_user_ = queue;
  }

  std::size_t races = 0;

 private:
  using Clock = std::vector<SequenceNumber>;

  struct Record {
    std::size_t queue;
    SequenceNumber seqno;
    Access access;
  };

  static void join(Clock& clock, const Clock& other) {
    std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
  }

  std::size_t any_queue() { return random_.between(0, queues_.size() - 1); }

  SequenceNumber next_command(std::size_t queue) {
    Clock clock = clocks_[queue].back();
    join(clock, host_knows_);
    clock[queue] = clocks_[queue].size();
    clocks_[queue].push_back(std::move(clock));
    return clocks_[queue].size() - 1;
  }

  void follow(std::size_t queue, std::size_t other, SequenceNumber seqno) {
    if (other == queue) return;
    queues_[queue]->order_after(next_command(queue), queues_[other]->epoch(seqno));
    join(clocks_[queue].back(), clocks_[other][seqno]);
  }

  void wait_for(std::size_t queue) {
    host_.join(queues_[queue]->epoch(clocks_[queue].size() - 1), ++now_,
               [](QueueOrder& /*any*/) {});
    host_.retire_up_to(now_);
    join(host_knows_, clocks_[queue].back());
  }

  void use(std::size_t queue) {
    const Operation operation{.seqno = next_command(queue), .time = ++now_};
    const Clock& clock = clocks_[queue].back();
    for (std::size_t other = 0; other < queues_.size(); ++other) {
      if (other == queue) continue;
      ASSERT_EQ(queues_[queue]->last_preceding(*queues_[other], now_), clock[other]);
    }
    const Access access{
        nullptr, {8 * random_.between(1, 200), 12}, random_.one_in(2) ? reader_ : writer_};
    const AccessHistories::Use use{*queues_[queue], operation, {&access, 1}, accessors_};
    std::set<const QueueOrder*> rivals;
    histories_.for_each_rival(use,
                              [&](AccessHistory& history) { rivals.insert(history.queue.get()); });
    for (const Record& record : records_) {
      if (record.seqno <= clock[record.queue] || !overlaps(record.access.box, access.box)) continue;
      if (record.access.accessor == reader_ && access.accessor == reader_) continue;
      ASSERT_TRUE(rivals.contains(queues_[record.queue].get()));
      ++races;
    }
    histories_.add(use);
    records_.push_back({queue, operation.seqno, access});
  }

  Random random_;
  Time now_ = 0;
  HostClock host_;
  std::vector<std::shared_ptr<QueueState>> queues_;
  AccessorTable accessors_;
  AccessorId reader_ = accessors_.id_of({{}, AccessType::read});
  AccessorId writer_ = accessors_.id_of({{}, AccessType::write});
  AccessHistories histories_;
  std::size_t last_user_ = 0;
  // The model: a whole clock for each command of each queue, and every access.
  Clock host_knows_;
  std::vector<std::vector<Clock>> clocks_;
  std::vector<Record> records_;
};

TEST(Queues, HaveTheOrderAndTheRivalsOfTheModel) {
  for (const std::size_t count : {3U, 20U, 70U, 300U}) {
    ManyQueues queues(count, count);
    for (std::size_t step = 0; step < 3000; ++step) {
      ASSERT_NO_FATAL_FAILURE(queues.step(step % 500 < 200)) << count << " queues, step " << step;
    }
    EXPECT_GT(queues.races, 5U);
  }
}

}  // namespace
}  // namespace pitchwise::check
