func.func @fill(%squares: memref<?xf32>, %count: index, %scale: f32, %first: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %zero) -> f32 {
    %square = arith.muli %i, %i : index
    %narrow = arith.index_cast %square : index to i32
    %v = arith.sitofp %narrow : i32 to f32
    %scaled = arith.mulf %v, %scale : f32
    memref.store %scaled, %squares[%i] : memref<?xf32>
    %next = arith.addf %partial, %scaled : f32
    scf.yield %next : f32
  }
  scf.for %i = %first to %count step %c1 {
    %v = arith.index_cast %i : index to i16
    %again = arith.uitofp %v : i16 to f32
    memref.store %again, %squares[%i] : memref<?xf32>
  }
  %twice = arith.addf %total, %total : f32
  return %twice : f32
}

func.func @main() -> i32 {
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  %half = arith.constant 0.5 : f32
  %buffer = memref.alloc(%five) : memref<?xf32>
  %result = call @fill(%buffer, %five, %half, %one) : (memref<?xf32>, index, f32, index) -> f32
  %doubled = arith.addf %result, %result : f32
  memref.dealloc %buffer : memref<?xf32>
  %status = arith.fptosi %doubled : f32 to i32
  return %status : i32
}
