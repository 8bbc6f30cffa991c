// Float16 kernels in the configurations that have published timings, and their predicted times.
#include "timing/kernels.h"

#include <algorithm>
#include <stdexcept>

#include "kernel_operator.h"
#include "sanitize/test_bed.h"
#include "timing/time_model.h"

namespace tilewright::timing {
namespace {

using namespace AscendC;

GlobalTensor<half> tensor_at(uint8_t* address) {
  GlobalTensor<half> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<half*>(address));
  return tensor;
}

/// Where the share of core `core` starts, when the first cores get one item more.
int64_t share_start(int64_t items, int64_t core) {
  return items / GetBlockNum() * core + std::min(core, items % GetBlockNum());
}

void for_my_items(int64_t items, const std::function<void(int64_t)>& work) {
  const int64_t end = share_start(items, GetBlockIdx() + 1);
  for (int64_t item = share_start(items, GetBlockIdx()); item < end; ++item) work(item);
}

template <HardEvent kEvent>
void set_and_wait(int id) {
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

void add_tile(const LocalTensor<half>& x, uint32_t pitch, uint32_t count, bool scalar_loop) {
  const LocalTensor<half> y = x[pitch];
  const LocalTensor<half> z = x[2 * pitch];
  if (!scalar_loop) return Add(z, x, y, count);
  for (uint32_t i = 0; i < count; ++i) {
    z.SetValue(i, static_cast<half>(static_cast<float>(x.GetValue(i)) +
                                    static_cast<float>(y.GetValue(i))));
  }
}

void add_kernel(uint8_t* const* tensors, const AddConfig& config) {
  GlobalTensor<half> x = tensor_at(tensors[0]);
  GlobalTensor<half> y = tensor_at(tensors[1]);
  const GlobalTensor<half> z = tensor_at(tensors[2]);
  if (config.bypass_l2) {
    x.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    y.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  }
  TPipe pipe;
  TBuf<> storage;
  pipe.InitBuffer(storage, 3 * config.buffers * config.tile_bytes);
  const auto tile = static_cast<uint32_t>(config.tile_bytes / 2);
  const int64_t start = share_start(config.rows, GetBlockIdx()) * config.width;
  const int64_t end = share_start(config.rows, GetBlockIdx() + 1) * config.width;
  for (int slot = 0; slot < config.buffers; ++slot) {
    SetFlag<HardEvent::V_MTE2>(slot);
    SetFlag<HardEvent::MTE3_V>(slot);
  }
  for (int64_t at = start; at < end; at += tile) {
    const auto slot = static_cast<int>((at - start) / tile % config.buffers);
    const auto count = static_cast<uint32_t>(std::min<int64_t>(tile, end - at));
    const LocalTensor<half> local = storage.Get<half>()[3 * slot * tile];
    WaitFlag<HardEvent::V_MTE2>(slot);
    DataCopy(local, x[at], count);
    DataCopy(local[tile], y[at], count);
    set_and_wait<HardEvent::MTE2_V>(slot);
    WaitFlag<HardEvent::MTE3_V>(slot);
    add_tile(local, tile, count, config.scalar_loop);
    SetFlag<HardEvent::V_MTE2>(slot);
    set_and_wait<HardEvent::V_MTE3>(slot);
    DataCopy(z[at], local[2 * tile], count);
    SetFlag<HardEvent::MTE3_V>(slot);
  }
  for (int slot = 0; slot < config.buffers; ++slot) {
    WaitFlag<HardEvent::V_MTE2>(slot);
    WaitFlag<HardEvent::MTE3_V>(slot);
  }
}

constexpr int64_t kLoadRows = 12288;

void load_kernel(uint8_t* const* tensors, const LoadConfig& config) {
  const GlobalTensor<half> x = tensor_at(tensors[0]);
  TPipe pipe;
  TBuf<> storage;
  pipe.InitBuffer(storage, config.rows_per_copy * config.row_bytes);
  const LocalTensor<half> local = storage.Get<half>();
  const int64_t bands = kLoadRows / config.rows_per_copy / config.slices;
  for (int turn = 0; turn < config.slices * config.passes; ++turn) {
    for_my_items(bands, [&](int64_t band) {
      const int64_t row = (turn / config.passes * bands + band) * config.rows_per_copy;
      for (int64_t column = 0; column < config.width; column += config.row_bytes / 2) {
        const auto bytes =
            static_cast<uint32_t>(std::min<int64_t>(config.row_bytes, 2 * (config.width - column)));
        const DataCopyExtParams patch{static_cast<uint16_t>(config.rows_per_copy), bytes,
                                      static_cast<uint32_t>(2 * config.width - bytes), 0, 0};
        DataCopyPad(local, x[row * config.width + column], patch, DataCopyPadExtParams<half>());
      }
    });
  }
}

void row_sum_kernel(uint8_t* const* tensors, const Rows& shape) {
  const auto width = static_cast<uint32_t>(shape.width);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> terms;
  TQue<TPosition::VECOUT, 1> sums;
  TBuf<> wide;
  pipe.InitBuffer(terms, 2, width * sizeof(half));
  pipe.InitBuffer(sums, 2, width * sizeof(half));
  pipe.InitBuffer(wide, 2 * width * sizeof(float));
  const LocalTensor<float> total = wide.Get<float>();
  for_my_items(shape.rows, [&](int64_t row) {
    Duplicate(total, 0.0F, width);
    for (int64_t copy = 0; copy < shape.copies; ++copy) {
      LocalTensor<half> term = terms.AllocTensor<half>();
      DataCopy(term, tensor_at(tensors[0])[(row * shape.copies + copy) * width], width);
      terms.EnQue(term);
      term = terms.DeQue<half>();
      Cast(total[width], term, RoundMode::CAST_NONE, width);
      Add(total, total, total[width], width);
      terms.FreeTensor(term);
    }
    LocalTensor<half> sum = sums.AllocTensor<half>();
    Cast(sum, total, RoundMode::CAST_RINT, width);
    sums.EnQue(sum);
    sum = sums.DeQue<half>();
    DataCopy(tensor_at(tensors[1])[row * width], sum, width);
    sums.FreeTensor(sum);
  });
}

/// Each load serves `stores` of a row's copies, and `batch` loads share a barrier.
Timing time_repeat(Machine machine, const Rows& shape, int64_t stores, int64_t batch = 1) {
  const int64_t length = shape.rows * shape.width;
  return time_kernel(machine, {length, length * shape.copies}, [&](uint8_t* const* tensors) {
    const auto width = static_cast<uint32_t>(shape.width);
    TPipe pipe;
    TBuf<> storage;
    pipe.InitBuffer(storage, 2 * batch * width * sizeof(half));
    const auto row = [&](int64_t item) { return storage.Get<half>()[item % (2 * batch) * width]; };
    const int64_t items = shape.rows * shape.copies / stores;
    const int64_t end = share_start(items, GetBlockIdx() + 1);
    for (int64_t first = share_start(items, GetBlockIdx()); first < end; first += batch) {
      const int64_t last = std::min(first + batch, end);
      for (int64_t item = first; item < last; ++item) {
        DataCopy(row(item), tensor_at(tensors[0])[item * stores / shape.copies * width], width);
      }
      PipeBarrier<PIPE_ALL>();
      for (int64_t copy = first * stores; copy < last * stores; ++copy) {
        DataCopy(tensor_at(tensors[1])[copy * width], row(copy / stores), width);
      }
    }
  });
}

}  // namespace

Timing time_kernel(Machine machine, const std::vector<int64_t>& lengths,
                   const std::function<void(uint8_t* const*)>& kernel) {
  TimeModel model;
  sanitize::TestBed bed{.platform = {machine.soc},
                        .block_dim = machine.cores,
                        .check = false,
                        .addresses_only = true,
                        .observers = {&model}};
  for (const int64_t length : lengths) bed.inputs.push_back({DType::Float16, {length}});
  bed.outputs.push_back(bed.inputs.back());
  bed.inputs.pop_back();
  Outcome outcome = bed.run(kernel);
  if (outcome.status == Status::NeedsData) {
    bed.addresses_only = false;
    outcome = bed.run(kernel);
  }
  const std::optional<Timing> timing = model.timing();
  if (outcome.status != Status::Ran || !timing)
    throw std::runtime_error("no timing: " + outcome.reason.in(Language::English));
  return *timing;
}

Timing time_add(Machine machine, const AddConfig& config) {
  const int64_t length = config.rows * config.width;
  return time_kernel(machine, {length, length, length},
                     [&](uint8_t* const* tensors) { add_kernel(tensors, config); });
}

Timing time_load(Machine machine, const LoadConfig& config) {
  return time_kernel(machine, {kLoadRows * config.width, 1},
                     [&](uint8_t* const* tensors) { load_kernel(tensors, config); });
}

Timing time_row_sum(Machine machine, const Rows& shape) {
  const int64_t length = shape.rows * shape.width;
  return time_kernel(machine, {length * shape.copies, length},
                     [&](uint8_t* const* tensors) { row_sum_kernel(tensors, shape); });
}

Timing time_row_repeat(Machine machine, const Rows& shape) {
  return time_repeat(machine, shape, shape.copies);
}

Timing time_batched_repeat(Machine machine, const Rows& shape) {
  return time_repeat(machine, shape, shape.copies, 4);
}

Timing time_copy_repeat(Machine machine, const Rows& shape) {
  return time_repeat(machine, shape, 1);
}

Timing time_empty(Machine machine, const Rows& /*shape*/) {
  return time_kernel(machine, {1}, [](uint8_t* const* /*tensors*/) {});
}

}  // namespace tilewright::timing
