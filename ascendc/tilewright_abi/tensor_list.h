// What the kernel's pointer to a dynamic input or output leads to. It is the device's layout, since
// many kernels read it by hand. All of it is 64-bit words:
//
//   the distance in bytes from the start to the addresses
//   for each tensor: its rank in the low half, then its dimensions, or kNoDims if it has none
//   for each tensor: its address
//
// The high half beside a rank is the tensor's index, but beside the first it is their number. A
// host program that makes a list by hand may have the index there too.
#pragma once

#include <cstdint>

namespace tilewright::abi {

constexpr uint64_t kNoDims = 0xFFFF'FFFF;

struct ListedTensor {
  uint8_t* data;
  uint64_t rank;
  const uint64_t* dims;
};

inline uint64_t words_of_entry(uint64_t first_word) {
  const auto rank = static_cast<uint32_t>(first_word);
  return rank == 0 ? 2 : uint64_t{1} + rank;
}

inline uint32_t size_of_list(const uint64_t* list) {
  if (list == nullptr || list[0] <= 8) return 0;
  auto count = static_cast<uint32_t>(list[1] >> 32);
  if (count != 0) return count;
  for (uint64_t at = 1; at < list[0] / 8; at += words_of_entry(list[at])) ++count;
  return count;
}

inline uint8_t* address_in_list(const uint64_t* list, uint32_t index) {
  return reinterpret_cast<uint8_t*>(list[list[0] / 8 + index]);
}

inline ListedTensor tensor_in_list(const uint64_t* list, uint32_t index) {
  const uint64_t* entry = list + 1;
  for (uint32_t i = 0; i < index; ++i) entry += words_of_entry(*entry);
  return {address_in_list(list, index), static_cast<uint32_t>(*entry), entry + 1};
}

}  // namespace tilewright::abi
