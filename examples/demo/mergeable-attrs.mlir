func.func @parity(%p: i8, %q: i8) -> (i8, i8) {
  %0 = arith.xori %p, %q {test.namehint = "_t0"} : i8
  %1 = arith.xori %q, %p {test.namehint = "parity"} : i8
  return %0, %1 : i8, i8
}
