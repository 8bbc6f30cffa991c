// Tiling data as a plain struct, which both sides include.
#pragma once

constexpr int kTerms = 2;

struct FillTerms {
  int16_t values[kTerms] = {};
};

struct FillTilingData {
  FillTerms terms;
  int64_t length = 0;
};
