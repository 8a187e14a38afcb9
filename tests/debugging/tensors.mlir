func.func @update(%input: tensor<4xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %empty = tensor.empty() : tensor<4xf32>
  %y = arith.addf %x, %x : f32
  %filled = linalg.fill ins(%y : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %a = tensor.extract %filled[%c1] : tensor<4xf32>
  %sums = linalg.add ins(%input, %input : tensor<4xf32>, tensor<4xf32>)
      outs(%filled : tensor<4xf32>) -> tensor<4xf32>
  %b = arith.addf %a, %x : f32
  %changed = tensor.insert %b into %input[%c1] : tensor<4xf32>
  %c = arith.mulf %b, %b : f32
  %looped = scf.for %i = %c0 to %c4 step %c1 iter_args(%current = %sums) -> tensor<4xf32> {
    %old = tensor.extract %current[%i] : tensor<4xf32>
    %new = arith.addf %old, %c : f32
    %next = tensor.insert %new into %current[%i] : tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  %d = tensor.extract %looped[%c1] : tensor<4xf32>
  %e = tensor.extract %changed[%c1] : tensor<4xf32>
  %f = arith.addf %d, %e : f32
  return %f : f32
}

func.func @one() -> f32 {
  %one = arith.constant 1.0 : f32
  return %one : f32
}

func.func @main() -> i32 {
  %five = arith.constant 5.0 : f32
  %fives = tensor.splat %five : tensor<4xf32>
  %g = call @one() : () -> f32
  %result = call @update(%fives, %g) : (tensor<4xf32>, f32) -> f32
  %status = arith.fptosi %result : f32 to i32
  return %status : i32
}
