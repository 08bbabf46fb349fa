// The number formats, and how a kernel finds its operands. REAL24 is defined as 0 or 1.
#pragma OPENCL FP_CONTRACT OFF

#if REAL24

// `magnitude` is rounded to nearest, and `error` is what the exact one has over it. OpenCL cannot round
// toward zero, but a negative error says to step down, even if it has itself been flushed to -0.
float rounded(float magnitude, float error, uint sign) {
  const int bits = min(as_int(magnitude) & 0x7FFFFFFF, 0x7F800000) + (as_int(error) >> 31);
  const int half_unit = 0x400 >> (((bits >> 23) + 1) & 3);
  return as_float((bits < 0x800000 ? 0 : (bits + half_unit) & (-2 * half_unit)) | (sign & 0x80000000));
}

float in_format(float x) { return rounded(x, 0.0f, as_uint(x)); }

float multiply(float a, float b) {
  const float product = fabs(a) * fabs(b);
  return rounded(product, fma(fabs(a), fabs(b), -product), as_uint(a) ^ as_uint(b));
}

float divide(float a, float b) {
  const float quotient = fabs(a) / fabs(b);
  return rounded(quotient, fma(-quotient, fabs(b), fabs(a)), as_uint(a) ^ as_uint(b));
}

// Dekker's sum, with the signs turned so that the larger operand is positive.
float add(float a, float b) {
  const bool swapped = fabs(a) < fabs(b);
  const float larger = swapped ? b : a;
  const float smaller = as_float(as_uint(swapped ? a : b) ^ (as_uint(larger) & 0x80000000)) + 0.0f;
  const float sum = fabs(larger) + smaller;
  return rounded(sum, smaller - (sum - fabs(larger)), as_uint(larger));
}

float multiply_add(float a, float b, float c) { return add(multiply(a, b), c); }

#else

float in_format(float x) { return x; }
float multiply(float a, float b) { return a * b; }
float divide(float a, float b) { return a / b; }
float add(float a, float b) { return a + b; }
float multiply_add(float a, float b, float c) { return fma(a, b, c); }

#endif

float subtract(float a, float b) { return add(a, -b); }
float exponent(float x) { return (float)((as_int(fabs(x)) >> 23) - 127); }
float scale(float x, float power) { return multiply(x, as_float(((int)clamp(power, -127.0f, 128.0f) + 127) << 23)); }
float choose(float where, float a, float b) { return where != 0.0f ? a : b; }

#define LET(name, value) \
  const float name = value; \
  finite = finite & (bool)isfinite(name)

// A dispatch's part of the table is 4 sizes, 16 steps and 32 numbers, and then 8 places for each call.
typedef struct {
  __global float* memory;
  __global const uint* form;
  __global const uint* places;
} Call;

typedef struct {
  __global float* values;
  uint row_step;
  uint col_step;
} View;

#define KERNEL \
  __kernel __attribute__((reqd_work_group_size(256, 1, 1))) void run(__global float* memory, __global const uint* table, uint header)
#define THIS_CALL {memory, table + header, table + header + 52 + 8 * get_global_id(2)}

uint size(Call call, int i) { return call.form[i]; }
float number(Call call, int i) { return in_format(as_float(call.form[20 + i])); }

View view(Call call, int i) {
  const View v = {call.memory + call.places[i], call.form[4 + 2 * i], call.form[5 + 2 * i]};
  return v;
}

float load(View v, uint row, uint col) { return in_format(v.values[row * v.row_step + col * v.col_step]); }

// Adding zero makes -0 into 0. The first float of memory is the overflow flag.
void store(Call call, View v, uint row, uint col, float x, bool finite) {
  v.values[row * v.row_step + col * v.col_step] = x + 0.0f;
  if (!finite || !isfinite(x)) call.memory[0] = 1.0f;
}
