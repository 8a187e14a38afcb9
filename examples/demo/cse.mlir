func.func @sums(%v: vector<4xf32>, %m: vector<4xi1>) -> (f32, f32) {
  %all = vector.reduction <add>, %v : vector<4xf32> into f32
  %some = vector.mask %m {
    vector.reduction <add>, %v : vector<4xf32> into f32
  } : vector<4xi1> -> f32
  return %all, %some : f32, f32
}
