#include "machine/fiber.h"

// Boost's `fiber` class unwinds an unfinished fiber, so this uses the layer below it.
#include <boost/context/detail/fcontext.hpp>

#include "machine/sanitizers.h"

namespace tilewright::machine {
namespace {

namespace context = boost::context::detail;

constexpr size_t kStackBytes = 2 << 20;

}  // namespace

struct Fiber::Switch {
  static std::byte* bottom(const Fiber& fiber) { return fiber.stack_.data() + page_bytes(); }

  static void arrive_inside(Fiber& fiber, context::transfer_t from) {
    fiber.outside_ = from.fctx;
    IF_ASAN(
        __sanitizer_finish_switch_fiber(nullptr, &fiber.outer_stack_, &fiber.outer_stack_bytes_);)
  }

  static void enter(context::transfer_t from) {
    Fiber& fiber = *static_cast<Fiber*>(from.data);
    arrive_inside(fiber, from);
    fiber.body_(fiber.argument_);
  }
};

Fiber::Fiber() : stack_(Mapping::guarded(kStackBytes)) {}

Fiber::~Fiber() {
  IF_ASAN(__asan_unpoison_memory_region(Switch::bottom(*this), kStackBytes);)
  IF_TSAN(if (tsan_inside_ != nullptr) __tsan_destroy_fiber(tsan_inside_);)
}

void Fiber::start(void (*body)(void*), void* argument) {
  body_ = body;
  argument_ = argument;
  IF_TSAN(if (tsan_inside_ != nullptr) __tsan_destroy_fiber(tsan_inside_);)
  IF_TSAN(tsan_inside_ = __tsan_create_fiber(0);)
  inside_ = context::make_fcontext(Switch::bottom(*this) + kStackBytes, kStackBytes, Switch::enter);
}

void Fiber::resume() {
  IF_ASAN(void* fake_stack = nullptr;)
  IF_ASAN(__sanitizer_start_switch_fiber(&fake_stack, Switch::bottom(*this), kStackBytes);)
  IF_TSAN(tsan_outside_ = __tsan_get_current_fiber();)
  IF_TSAN(__tsan_switch_to_fiber(tsan_inside_, 0);)
  inside_ = context::jump_fcontext(inside_, this).fctx;
  IF_ASAN(__sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);)
}

void Fiber::suspend() {
  // The frames that are live now may never return.
  IF_ASAN(__asan_handle_no_return();)
  IF_ASAN(__sanitizer_start_switch_fiber(nullptr, outer_stack_, outer_stack_bytes_);)
  IF_TSAN(__tsan_switch_to_fiber(tsan_outside_, 0);)
  Switch::arrive_inside(*this, context::jump_fcontext(outside_, this));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is empty without a sanitizer.
void Fiber::left_by_jump() {
  IF_ASAN(__asan_unpoison_memory_region(Switch::bottom(*this), kStackBytes);)
  IF_ASAN(__sanitizer_start_switch_fiber(nullptr, outer_stack_, outer_stack_bytes_);)
  IF_ASAN(__sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);)
}

bool Fiber::overflowed_at(const void* address) const {
  return address >= stack_.data() && address < Switch::bottom(*this);
}

}  // namespace tilewright::machine
