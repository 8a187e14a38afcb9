func.func @show(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.cmpi slt, %n, %zero : i32
  %positive = arith.cmpi sgt, %n, %zero : i32
  %odd = arith.trunci %n : i32 to i24
  %wide = arith.extsi %n : i32 to i128
  %real = arith.sitofp %n : i32 to f32
  %precise = arith.extf %real : f32 to f64
  %quad = arith.constant -3.0 : f128
  %half = arith.constant -3.0 : f16
  %brain = arith.constant -3.0 : bf16
  %steps = arith.constant dense<[-4, -3, 7]> : vector<3xi32>
  %same = vector.broadcast %n : i32 to vector<3xi32>
  %mask = arith.cmpi sge, %steps, %same : vector<3xi32>
  %matrix = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %one = llvm.mlir.constant(1 : i64) : i64
  %empty = llvm.mlir.zero : !llvm.struct<(i32, i64)>
  %pair = llvm.insertvalue %one, %empty[1] : !llvm.struct<(i32, i64)>
  %pointer = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.store %n, %pointer : i32, !llvm.ptr
  %last = arith.muli %n, %n : i32
  return %last : i32
}

func.func @main() -> i32 {
  %n = arith.constant -3 : i32
  %status = call @show(%n) : (i32) -> i32
  return %status : i32
}
