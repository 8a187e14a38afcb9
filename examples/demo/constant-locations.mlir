func.func @scale(%x: i32) -> i32 {
  %0 = arith.constant 7 : i32 loc("a.c":2:9)
  %1 = arith.muli %x, %0 : i32 loc("a.c":2:7)
  %2 = arith.constant 7 : i32 loc("a.c":3:9)
  %3 = arith.divsi %1, %2 : i32 loc("a.c":3:7)
  return %3 : i32 loc("a.c":4:3)
} loc("a.c":1:1)
