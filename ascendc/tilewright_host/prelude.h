// What every host file sees before its first line. It is precompiled once, for all operators.
#pragma once

// The vendor's headers bring these in, and operators rely on that.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "graph/utils/type_utils.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "securec.h"

// The vendor's headers also let these go without `std::`.
namespace tilewright::host::unqualified {
using std::map;
using std::set;
using std::string;
using std::vector;
}  // namespace tilewright::host::unqualified
using namespace tilewright::host::unqualified;
