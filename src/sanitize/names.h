// The machine's names that every check uses.
#pragma once

#include "machine/interval_map.h"
#include "machine/observer.h"

namespace tilewright::sanitize {

using abi::Instruction;
using abi::Pipe;
using machine::Buffer;
using machine::ByteRange;
using machine::CoreView;
using machine::Flow;
using machine::IntervalMap;
using machine::kUb;
using machine::Launch;
using machine::Piece;
using machine::Region;
using machine::Role;
using machine::Run;
using machine::ScalarAccess;
using machine::Step;
using machine::Sync;

inline bool same_line(Site a, Site b) { return a.line == b.line && a.file == b.file; }

}  // namespace tilewright::sanitize
