// Shape inference from the repositories' helpers.
#include "op_common/op_host/infershape_elewise_util.h"
#include "register/op_impl_registry.h"

namespace ops {
IMPL_OP_INFERSHAPE(Fill).InferShape(Ops::Base::InferShape4Elewise);
}
