func.func private @cube(%n: i32) -> i32 {
  %x = arith.muli %n, %n : i32
  %y = arith.muli %x, %n : i32
  return %y : i32
}

func.func @twice(%x: i32) -> i32 attributes {no_inline} {
  %first = call @cube(%x) : (i32) -> i32
  %second = call @cube(%first) : (i32) -> i32
  %y = arith.subi %second, %first : i32
  %z = arith.xori %y, %x : i32
  return %z : i32
}

func.func @main() -> i32 {
  %two = arith.constant 2 : i32
  %status = call @twice(%two) : (i32) -> i32
  return %status : i32
}
