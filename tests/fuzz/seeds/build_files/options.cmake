# A comment
add_ops_compile_options(Add COMPUTE_UNIT Ascend910B4 OPTIONS --cce-auto-sync=off -g)
#[[ add_kernel(AUTO_SYNC true) ]]
npu_op_kernel_options(kernels ALL OPTIONS "--cce-auto-sync=on")
