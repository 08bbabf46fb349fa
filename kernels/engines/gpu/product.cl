// Sizes: m, n, k, and whether there is a bias. Views: c, a, b, the bias, and the epilogue's operand.

void finish(Call call, uint row, uint col, float sum) {
  float in[2] = {size(call, 3) ? add(sum, load(view(call, 3), row, 0)) : sum, 0.0f};
  if (INPUTS == 2) in[1] = load(view(call, 4), row, col);
  float out[1];
  const bool finite = apply(call, in, out);
  store(call, view(call, 0), row, col, out[0], finite);
}

#if SUMS == 1

// A group makes a tile of c, and each work-item keeps EACH by EACH of its sums in registers. Slices of a
// and b pass through local memory, padded with zeros, which change no sum.
#define TILE (16 * EACH)
#define DEPTH 16
#define PITCH (TILE + 4)

// Neighbouring work-items read neighbouring values, whichever way the matrix is stored.
void fetch(float* held, View v, uint first, uint rows, uint k, uint depth) {
  for (uint n = 0; n < EACH; ++n) {
    const uint i = (uint)get_local_id(0) + 256 * n;
    const uint row = first + (v.col_step == 1 ? i / DEPTH : i % TILE);
    const uint col = k + (v.col_step == 1 ? i % DEPTH : i / TILE);
    held[n] = row < rows && col < depth ? load(v, row, col) : 0.0f;
  }
}

void put(__local float* slice, const float* held, View v) {
  for (uint n = 0; n < EACH; ++n) {
    const uint i = (uint)get_local_id(0) + 256 * n;
    slice[v.col_step == 1 ? i % DEPTH * PITCH + i / DEPTH : i / TILE * PITCH + i % TILE] = held[n];
  }
}

// A work-item's lines come in runs of up to four, which it reads from local memory at once.
#define RUN (EACH < 4 ? EACH : 4)
uint line(uint item, uint n) { return n / RUN * 16 * RUN + item * RUN + n % RUN; }

KERNEL {
  __local float a_slice[DEPTH * PITCH] __attribute__((aligned(16)));
  __local float b_slice[DEPTH * PITCH] __attribute__((aligned(16)));
  const Call call = THIS_CALL;
  const uint m = size(call, 0), n = size(call, 1), depth = size(call, 2);
  const View a = view(call, 1), b = view(call, 2);
  const View b_turned = {b.values, b.col_step, b.row_step};
  const uint tiles_down = (m + TILE - 1) / TILE;
  const uint first_row = (uint)get_group_id(0) % tiles_down * TILE, first_col = (uint)get_group_id(0) / tiles_down * TILE;
  const uint down = (uint)get_local_id(0) % 16, across = (uint)get_local_id(0) / 16;

  float sums[EACH][EACH] = {{0.0f}};
  float a_held[EACH], b_held[EACH];
  fetch(a_held, a, first_row, m, 0, depth);
  fetch(b_held, b_turned, first_col, n, 0, depth);
  for (uint k = 0; k < depth; k += DEPTH) {
    put(a_slice, a_held, a);
    put(b_slice, b_held, b_turned);
    barrier(CLK_LOCAL_MEM_FENCE);
    // The next slices are on their way while these are used.
    fetch(a_held, a, first_row, m, k + DEPTH, depth);
    fetch(b_held, b_turned, first_col, n, k + DEPTH, depth);
    for (uint step = 0; step < DEPTH; ++step) {
      _Pragma("unroll") for (uint i = 0; i < EACH; ++i) {
        _Pragma("unroll") for (uint j = 0; j < EACH; ++j) {
          sums[i][j] = multiply_add(a_slice[step * PITCH + line(down, i)], b_slice[step * PITCH + line(across, j)], sums[i][j]);
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  float results[EACH * EACH];  // a copy that may be indexed, so that the epilogue's code is not repeated
  _Pragma("unroll") for (uint i = 0; i < EACH * EACH; ++i) results[i] = sums[i % EACH][i / EACH];
  _Pragma("unroll 1") for (uint i = 0; i < EACH * EACH; ++i) {
    const uint row = first_row + line(down, i % EACH), col = first_col + line(across, i / EACH);
    if (row < m && col < n) finish(call, row, col, results[i]);
  }
}

#else

// The inner product's order. Taking the partial sums in bit-reversed order makes recursive doubling a
// matter of joining neighbours, for which a stack is enough.
KERNEL {
  const Call call = THIS_CALL;
  const uint row = (uint)get_global_id(0) % size(call, 0), col = (uint)get_global_id(0) / size(call, 0);
  if (col >= size(call, 1)) return;
  const View a = view(call, 1), b = view(call, 2);
  float stack[9];
  uint height = 0;
  for (uint turn = 0; turn < SUMS; ++turn) {
    uint first = 0;
    for (uint bit = 1; bit < SUMS; bit *= 2) first = 2 * first + ((turn & bit) != 0);
    float sum = 0.0f;
    for (uint k = first; k < size(call, 2); k += SUMS) sum = multiply_add(load(a, row, k), load(b, k, col), sum);
    for (uint done = turn; done % 2 == 1; done /= 2) sum = add(stack[--height], sum);
    stack[height++] = sum;
  }
  finish(call, row, col, stack[0]);
}

#endif
