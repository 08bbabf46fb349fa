// Sizes: the result's rows and columns, the taps, and what becomes of them (0 stacked, 1 summed, 2 largest).
// Views: the result, a. The list has the column of a for each tap of each column, and number 0 is the padding.
KERNEL {
  const Call call = THIS_CALL;
  const uint row = (uint)get_global_id(0) % size(call, 0), col = (uint)get_global_id(0) / size(call, 0);
  if (col >= size(call, 1)) return;
  const uint taps = size(call, 2), mode = size(call, 3);
  const uint height = mode == 0 ? size(call, 0) / taps : size(call, 0);
  __global const uint* picks = table + call.places[7] + col * taps + row / height;
  float total = 0.0f;
  bool finite = true;
  for (uint tap = 0; tap < (mode == 0 ? 1 : taps); ++tap) {
    LET(value, picks[tap] == UINT_MAX ? number(call, 0) : load(view(call, 1), row % height, picks[tap]));
    total = tap == 0 ? value : mode == 1 ? add(total, value) : fmax(total, value);
  }
  store(call, view(call, 0), row, col, total, finite);
}
