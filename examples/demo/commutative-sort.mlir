func.func @madd(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.muli %c, %b : i32
  %1 = arith.addi %0, %a : i32
  return %1 : i32
}
