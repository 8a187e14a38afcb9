float square(float base) {
  float product = base * base;
  return product;
}

float ease(float time) {
  if (time < 0.0)
    return 0.0;
  return square(time) * (3.0 - 2.0 * time);
}
