// The instructions that carry no vector of data: buffers, queues, flags and scalar accesses.
// Each acts on the calling core.
#pragma once

#include "tilewright_abi/copy_ops.h"
#include "tilewright_abi/instruction.h"

namespace tilewright::abi {

/// A range of UB, and the buffer that it came from. It is all that a LocalTensor holds.
struct View {
  int64_t offset;
  uint32_t bytes;
  BufferId buffer;
};

/// Names a queue or a TBufPool. 0 is a queue that was never initialised, or the TPipe itself.
using QueueId = uint32_t;
using PoolId = uint32_t;

/// The pipe that fills a queue's buffers and the pipe that drains them: Load and Vector for VECIN,
/// Vector and Store for VECOUT, Load and Store for TQueBind<VECIN, VECOUT> and for VECCALC.
struct Route {
  Pipe from;
  Pipe to;
};

struct QueueSpec {
  Route route;
  uint32_t depth;  ///< 0 selects the in-place overloads.
  uint32_t buffers;
  uint32_t bytes;
};

enum class QueueQuery : uint8_t { Waiting, Vacant, IdleBuffers };
enum class CoreQuery : uint8_t { BlockIndex, BlockCount, TilingKey, UbBytes, Instructions };

/// Uses of the API that the headers refuse, and that no one call's name describes.
enum class Feature : uint8_t {
  CubeKernelType,
  CubeEvent,
  CubePosition,
  CubeSyncAll,
  EventOfAllPipes,
  OtherControlBits,
  DeepSlice,
  PartialNzBlock,
  NzSoftMax,
  SumIntoAccumulator,
};

}  // namespace tilewright::abi

extern "C" {
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TW_ABI ::tilewright::abi
#define TW_SITE ::tilewright::Site

TILEWRIGHT_EXPORT int64_t tw_query(TW_ABI::CoreQuery what);
/// TILING_KEY_IS. A kernel that asks, and is never told yes, has no code for its key.
TILEWRIGHT_EXPORT bool tw_tiling_key_is(uint64_t key, TW_SITE site);
/// GET_TILING_DATA: copies `bytes` of tiling data into `into`.
TILEWRIGHT_EXPORT void tw_read_tiling(void* into, const void* tiling, uint64_t bytes, TW_SITE site);
/// The start of the workspace, or of the part after the system's share. A host program may
/// not tell the launch where it is, and then it starts at `given`.
TILEWRIGHT_EXPORT uint8_t* tw_workspace(bool user_part, uint8_t* given = nullptr);
/// False in the host code of a program, which shares its files with its kernels.
TILEWRIGHT_EXPORT bool tw_in_kernel();

/// TPipe's constructor. `pipe` is what tw_pipe returns from now on.
TILEWRIGHT_EXPORT void tw_pipe_open(void* pipe, TW_SITE site);
TILEWRIGHT_EXPORT void* tw_pipe();
/// Destroy and the destructor, after tw_pool_reset.
TILEWRIGHT_EXPORT void tw_pipe_close();
/// Reset, Destroy and the destructor: releases the buffers and events of a pool, or of the TPipe.
TILEWRIGHT_EXPORT void tw_pool_reset(TW_ABI::PoolId pool, TW_SITE site);
/// InitBufPool. The new pool takes `bytes` of `parent`, or lies over `shared` if that is not 0, and
/// has room for `buffers`.
TILEWRIGHT_EXPORT TW_ABI::PoolId tw_init_pool(TW_ABI::PoolId parent, uint32_t bytes,
                                              TW_ABI::PoolId shared, uint32_t buffers,
                                              TW_SITE site);
TILEWRIGHT_EXPORT TW_ABI::View tw_init_buffer(TW_ABI::PoolId pool, uint32_t bytes, TW_SITE site);
TILEWRIGHT_EXPORT TW_ABI::QueueId tw_init_queue(TW_ABI::PoolId pool, TW_ABI::QueueSpec spec,
                                                TW_SITE site);
/// PopStackBuffer: the UB that no buffer owns. It may be empty.
TILEWRIGHT_EXPORT TW_ABI::View tw_stack_buffer(TW_SITE site);

TILEWRIGHT_EXPORT TW_ABI::View tw_alloc(TW_ABI::QueueId queue, TW_SITE site);
TILEWRIGHT_EXPORT void tw_free(TW_ABI::QueueId queue, TW_ABI::BufferId buffer, TW_SITE site);
/// `route` is the queue's own, unless the call names positions.
TILEWRIGHT_EXPORT void tw_enqueue(TW_ABI::QueueId queue, TW_ABI::BufferId buffer,
                                  TW_ABI::Route route, TW_SITE site);
/// Takes the oldest buffer, or `buffer` in the in-place overloads.
TILEWRIGHT_EXPORT TW_ABI::View tw_dequeue(TW_ABI::QueueId queue, TW_ABI::BufferId buffer,
                                          TW_SITE site);
TILEWRIGHT_EXPORT void tw_free_all_events(TW_ABI::QueueId queue, TW_SITE site);
TILEWRIGHT_EXPORT int32_t tw_queue_query(TW_ABI::QueueId queue, TW_ABI::QueueQuery what);

/// FetchEventID, or AllocEventID if `reserve`.
TILEWRIGHT_EXPORT int32_t tw_event_id(TW_ABI::Route route, bool reserve, TW_SITE site);
TILEWRIGHT_EXPORT void tw_release_event_id(TW_ABI::Route route, int32_t id, TW_SITE site);
TILEWRIGHT_EXPORT void tw_set_flag(TW_ABI::Route route, int32_t id, TW_SITE site);
TILEWRIGHT_EXPORT void tw_wait_flag(TW_ABI::Route route, int32_t id, TW_SITE site);
TILEWRIGHT_EXPORT void tw_barrier(TW_ABI::Pipe pipe, TW_SITE site);
/// KERNEL_TASK_TYPE for the launch's key, or else KERNEL_TASK_TYPE_DEFAULT.
TILEWRIGHT_EXPORT void tw_kernel_type(bool vector_only, bool for_key, TW_SITE site);
/// SyncAll without workspaces.
TILEWRIGHT_EXPORT void tw_sync_all(TW_SITE site);
/// SyncAll with workspaces. `flags` is a CopyOp::SyncFlags, with a block for each core that waits.
TILEWRIGHT_EXPORT void tw_soft_sync_all(const TW_ABI::Instruction* flags);

/// GetValue and SetValue. A value is the bits of one element, in the low bytes.
TILEWRIGHT_EXPORT uint64_t tw_ub_get(int64_t offset, TW_ABI::BufferId buffer,
                                     tilewright::DType type, TW_SITE site);
TILEWRIGHT_EXPORT void tw_ub_set(int64_t offset, TW_ABI::BufferId buffer, tilewright::DType type,
                                 uint64_t value, TW_SITE site);
TILEWRIGHT_EXPORT uint64_t tw_gm_get(const void* address, tilewright::DType type, TW_SITE site);
TILEWRIGHT_EXPORT void tw_gm_set(void* address, tilewright::DType type, uint64_t value,
                                 TW_SITE site);
/// DataCacheCleanAndInvalid of the line at `address`, or of the whole cache if that is null.
TILEWRIGHT_EXPORT void tw_flush_cache(const void* address, TW_SITE site);
/// A raw pointer to `view`, for GetPhyAddr.
TILEWRIGHT_EXPORT uint8_t* tw_ub_pointer(TW_ABI::View view, TW_SITE site);
/// The view that a pointer from tw_ub_pointer lies in, up to the end of its buffer.
TILEWRIGHT_EXPORT TW_ABI::View tw_ub_view(const void* pointer);

/// SetAtomicAdd and its kin. DType::None keeps the type that was set before.
TILEWRIGHT_EXPORT void tw_set_atomic(TW_ABI::Atomic mode, tilewright::DType type, TW_SITE site);
TILEWRIGHT_EXPORT void tw_set_pad_value(uint64_t value, TW_SITE site);

// These report a constraint that only the headers see broken, and the launch goes on.
TILEWRIGHT_EXPORT void tw_out_of_range(const char* call, const char* field, int64_t value,
                                       int64_t least, int64_t most, TW_SITE site);
TILEWRIGHT_EXPORT void tw_not_multiple(const char* call, const char* field, int64_t value,
                                       int64_t multiple, TW_SITE site);
TILEWRIGHT_EXPORT void tw_view_past_buffer(TW_ABI::BufferId buffer, int64_t end, TW_SITE site);
TILEWRIGHT_EXPORT void tw_size_not_given(TW_SITE site);

/// Whether anyone reads the operator's printing. If not, printf and DumpTensor do nothing.
TILEWRIGHT_EXPORT bool tw_printing();
TILEWRIGHT_EXPORT void tw_print(const char* text);
/// The present bytes of an operand, unseen by observers. Null if they are out of bounds or unknown.
TILEWRIGHT_EXPORT const void* tw_peek(const TW_ABI::Operand* operand, int64_t bytes);
/// Whether one of the `count` elements that `tw_peek` gave is still as fresh memory holds it.
TILEWRIGHT_EXPORT bool tw_is_junk(const void* elements, int64_t count, int64_t index,
                                  tilewright::DType type);
// These end the launch with a `crash`. `detail` is what follows an assertion's condition.
[[noreturn]] TILEWRIGHT_EXPORT void tw_trap(TW_SITE site);
[[noreturn]] TILEWRIGHT_EXPORT void tw_divided_by_zero(TW_SITE site);
[[noreturn]] TILEWRIGHT_EXPORT void tw_missing_return(TW_SITE site);
[[noreturn]] TILEWRIGHT_EXPORT void tw_assertion_failed(const char* condition, const char* detail,
                                                        TW_SITE site);
[[noreturn]] TILEWRIGHT_EXPORT void tw_list_index_too_large(uint32_t index, uint32_t size,
                                                            TW_SITE site);
// These end the launch with no verdict. `name` is a call, as it is written in code.
[[noreturn]] TILEWRIGHT_EXPORT void tw_not_modelled(const char* name, TW_SITE site);
[[noreturn]] TILEWRIGHT_EXPORT void tw_feature_not_modelled(TW_ABI::Feature feature, TW_SITE site);

#undef TW_ABI
#undef TW_SITE
// NOLINTEND(bugprone-macro-parentheses)
}
