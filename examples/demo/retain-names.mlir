func.func @bill(%price: i32, %count: i32, %tip: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %net = arith.muli %price, %count : i32
  %taxed = arith.addi %net, %zero : i32
  %total = arith.addi %taxed, %tip : i32
  return %total : i32
}
