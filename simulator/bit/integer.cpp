#include <dapsim/simulator/bit/integer.hpp>

#include <fmt/format.h>

#include <dapsim/simulator/bit/microcode.hpp>

namespace dapsim::bit {

void add_partial_products(Assembler& code, const Field& sum, const Field& a, const Field& b,
                          const Field& carries) {
  code.issue(Op::load_c, zero);
  for (Index j = 0; j < b.size(); ++j) {
    code.stage(fmt::format("Add a at place {0}, where bit {0} of b is set", j));
    code.where(b[j]);
    code.add_on(slice(sum, j, a.size()), a);
    code.issue(Op::store_c, carries[j]);
  }
}

void long_division(Assembler& code, const Field& dividend, const Field& divisor, const Field& quotient) {
  const Field negated = inverted(join(divisor, {zero}));  // with a carry of one
  for (Index j = quotient.size(); j-- > 0;) {
    const Field window = slice(dividend, j, negated.size());
    code.find_carry(window, negated, one);
    code.issue(Op::store_c, quotient[j]);
    code.where(quotient[j]);
    code.add(window, negated, one);
  }
}

Routine integer_add(Index bits) {
  Assembler code;
  const Field a = code.operand("a", Base::a, bits);
  code.stage("Add a into the result, from the lowest plane up");
  code.where(one);
  code.add(code.operand("result", Base::result, bits), a, zero);
  return std::move(code).finish();
}

// Each row's carry is put aside, and they are all added at the end: cheaper than rippling each to the top.
Routine integer_multiply_accumulate(Index bits) {
  Assembler code;
  const Field a = code.operand("a", Base::a, bits);
  const Field b = code.operand("b", Base::b, bits);
  const Field sum = code.operand("result", Base::result, 2 * bits);
  const Field carries = code.scratch("carries", bits);
  code.stage("Clear the carry");
  add_partial_products(code, sum, a, b, carries);
  code.stage("Add the carries that were put aside");
  code.where(one);
  code.add_on(top(sum, bits), carries);
  return std::move(code).finish();
}

}  // namespace dapsim::bit
