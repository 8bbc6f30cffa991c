// Addcdiv for Oclgrind, the nearest device checker that runs without hardware.
kernel void addcdiv(global const float* input, global const float* x1, global const float* x2,
                    global float* y) {
  const size_t at = get_global_id(0);
  y[at] = input[at] + 0.5f * x1[at] / x2[at];
}
