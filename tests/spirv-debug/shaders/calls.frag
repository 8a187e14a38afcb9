#version 450
#extension GL_GOOGLE_include_directive : require
#include "curves.glsl"

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void brighten(inout float level, float amount) {
  float eased = ease(amount);
  level += eased;
}

void main() {
  float level = square(place.x) + square(place.y);
  brighten(level, place.x);
  if (level > 4.0)
    discard;
  color = vec4(level);
}
