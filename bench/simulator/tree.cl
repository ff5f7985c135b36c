// tree.cu's kernel, for Oclgrind.
kernel void block_sums(global const float* in, global float* out, int n) {
  local float sums[256];
  const uint t = get_local_id(0);
  const int i = get_group_id(0) * 256 + t;
  sums[t] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) out[get_group_id(0)] = sums[0];
}
