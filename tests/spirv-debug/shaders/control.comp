#version 450

layout(local_size_x = 1) in;
layout(binding = 0) buffer Data {
  int count;
  int values[8];
} data;

int total = 0;

void main() {
  for (int i = 0; i < data.count; ++i) {
    int value = data.values[i];
    if (value < 0)
      continue;
    switch (value & 3) {
    case 0:
      total += value;
      break;
    case 1:
      value *= 3;
    case 2:
      total -= value;
      break;
    default:
      total ^= i;
    }
    if (total > 100)
      break;
  }
  int steps = 0;
  do {
    total /= 2;
    ++steps;
  } while (total > 1);
  data.count = steps;
}
