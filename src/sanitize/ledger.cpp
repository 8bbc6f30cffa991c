#include "sanitize/ledger.h"

#include <utility>

namespace tilewright::sanitize {

void Ledger::begin(const Launch& launch) {
  launch_ = &launch;
  saw_race = false;
  if (accounts_.size() < launch.regions.size())
    accounts_ = std::vector<Account>(launch.regions.size());
  follows_races_ = follows_races_ && launch.attempt > 0;
  for (size_t index = 0; index < launch.regions.size(); ++index) {
    Account& account = accounts_[index];
    if (launch.attempt == 0) {
      const Role role = launch.regions[index].role;
      account.may_change = role == Role::Output || role == Role::Workspace;
      account.contested.clear();
    }
    for (auto* map : {&account.writes, &account.reads, &account.lines, &account.newly_contested}) {
      map->clear();
    }
    account.junk.clear();
    account.has_junk = account.has_atomics = false;
    account.first_store = {};
    account.read_end = account.written_end = 0;
  }
}

bool Ledger::wants_repeat() {
  bool missed_reads = false;
  bool contested = false;
  for (size_t index = 0; index < launch_->regions.size(); ++index) {
    Account& account = accounts_[index];
    if (!account.writes.empty()) missed_reads |= !std::exchange(account.may_change, true);
    contested |= !account.newly_contested.empty();
  }
  if (missed_reads || (threaded() && saw_race)) return true;
  if (!contested || std::exchange(follows_races_, true)) return false;
  // A read may come before the write that it races with. Run again to see where its lanes go.
  for (size_t index = 0; index < launch_->regions.size(); ++index) {
    accounts_[index].contested = std::move(accounts_[index].newly_contested);
  }
  return true;
}

}  // namespace tilewright::sanitize
