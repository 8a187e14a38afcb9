func.func @sum(%numbers: memref<4xi32>, %scale: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to 4 iter_args(%partial = %zero) -> i32 {
    %number = affine.load %numbers[%i] : memref<4xi32>
    %next = arith.addi %partial, %number : i32
    affine.yield %next : i32
  }
  %scaled = arith.muli %total, %scale : i32
  return %scaled : i32
}

memref.global constant @primes : memref<4xi32> = dense<[2, 3, 5, 7]>

func.func @main() -> i32 {
  %primes = memref.get_global @primes : memref<4xi32>
  %ten = arith.constant 10 : i32
  %result = call @sum(%primes, %ten) : (memref<4xi32>, i32) -> i32
  return %result : i32
}
