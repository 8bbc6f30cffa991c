// Recognises tiles and shares that follow the rows of their tensor.
#pragma once

#include <cstdint>

#include "report/picture/panel.h"

namespace tilewright::picture {

/// The length of the tensor's last axis, if it has several rows of several elements. Else 0.
int64_t row_length(const Work& work);

bool tiles_are_whole_rows(const Work& work);
/// True also where a core cuts its own rows into pieces.
bool shares_are_whole_rows(const Work& work);
/// Whether every core stays inside one row, and some rows have several.
bool cores_share_rows(const Work& work);

}  // namespace tilewright::picture
