// Sizes: rows, columns, and how many PEs of a row hold anything, as a power of two. Views: the result, a.
// A work-item stands for a PE: it combines its values from the sheets pairwise, and then the group folds.
// COMBINE is add, fmax or fmin, and SUMMING says whether it is the first.
KERNEL {
  __local float partial[256];
  const Call call = THIS_CALL;
  const uint cols = size(call, 1), width = size(call, 2), rows_in_group = 256 / width;
  const uint item = (uint)get_local_id(0), pe = item / rows_in_group;
  const uint wanted = (uint)get_group_id(0) * rows_in_group + item % rows_in_group;
  const uint row = min(wanted, size(call, 0) - 1);
  const View a = view(call, 1);

  float stack[32];
  uint height = 0;
  bool finite = true;
  for (uint sheet = 0; sheet * width < cols; ++sheet) {
    const uint col = sheet * width + pe;
    float value = col < cols || !SUMMING ? load(a, row, min(col, cols - 1)) : 0.0f;
    finite = finite && isfinite(value);
    for (uint done = sheet; done % 2 == 1; done /= 2) value = COMBINE(stack[--height], value);
    stack[height++] = value;
  }
  for (; height > 1; --height) stack[height - 2] = COMBINE(stack[height - 2], stack[height - 1]);
  partial[item] = stack[0];
  if (!finite) memory[0] = 1.0f;

  for (uint distance = 128; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < distance && distance >= rows_in_group) partial[item] = COMBINE(partial[item], partial[item + distance]);
  }
  if (pe == 0 && wanted == row) store(call, view(call, 0), row, 0, partial[item], true);
}
