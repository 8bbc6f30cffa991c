#include "sweep/draw.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "cases/measures.h"
#include "sweep/edges.h"

namespace tilewright::sweep {

std::optional<std::vector<int64_t>> draw_values(const Space& space, int setup, int64_t elements,
                                                uint64_t seed) {
  const Setup& own = space.setups()[setup];
  const FormCases& cases = space.forms()[own.form];
  const auto next = [&](uint64_t count) {
    return static_cast<int64_t>((seed = scramble(seed + 1)) % count);
  };
  std::vector<int64_t> values;
  for (const Domain& domain : cases.domains) values.push_back(domain.at_least(1));
  const auto size = [&] { return largest_tensor(space.make(own, values)); };
  const int64_t cores = own.platform.resolve().cores;
  const int64_t count = std::ssize(values);
  try {
    const int64_t start = next(count);
    for (int64_t turn = 0; turn < count; ++turn) {
      const int64_t letter = (start + turn) % count;
      const int64_t room =
          std::max<int64_t>(values[letter] * (elements / std::max<int64_t>(size(), 1)), 1);
      // The last letter takes all that is left. The others take an even share of the octaves.
      const auto octaves = static_cast<uint64_t>(std::bit_width(static_cast<uint64_t>(room)));
      const int64_t floor = int64_t{1} << next(octaves);
      const int64_t any = turn + 1 == count ? room : std::min(room, floor + next(floor));
      const int64_t kinds[] = {any,
                               any,
                               any / own.block * own.block,
                               floor,
                               any / cores * cores + 1,
                               cases.home[letter]};
      const int64_t wish = kinds[next(turn + 1 == count ? 3 : std::size(kinds))];
      values[letter] =
          cases.domains[letter].at_most(std::max<int64_t>(wish <= room ? wish : any, 1));
    }
    if (size() <= elements) return values;
  } catch (const BadInput&) {
    return std::nullopt;  // More than 64 bits can count.
  }
  return std::nullopt;
}

Point point_at(Space& space, int setup, const std::vector<int64_t>& values) {
  return {space.line_through(setup, static_cast<int>(values.size()) - 1, values), values.back()};
}

}  // namespace tilewright::sweep
