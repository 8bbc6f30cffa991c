// The aclnn interface, which a build must leave out.
#include "opdev/op_executor.h"
