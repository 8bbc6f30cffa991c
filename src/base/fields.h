#pragma once

/// Lists the members of a value that crosses between a front end and its worker.
#define TILEWRIGHT_FIELDS(...)       \
  template <class Archive>           \
  void serialize(Archive& archive) { \
    archive(__VA_ARGS__);            \
  }
