#version 450
layout(location = 0) in float level;
layout(location = 0) out float color;

void main() {
  float dimmed = level * 0.5;
  color = dimmed;
}
