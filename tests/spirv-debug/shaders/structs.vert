#version 450

struct Bone {
  mat4 pose;
  float weight;
};

layout(binding = 0) uniform Skeleton {
  Bone bones[2];
  vec4 origin;
} skeleton;
layout(location = 0) in vec3 corner;
layout(location = 0) out float height;

void main() {
  Bone bone = skeleton.bones[gl_VertexIndex & 1];
  vec4 moved = bone.pose * vec4(corner, 1.0) * bone.weight;
  height = moved.y;
  gl_Position = moved + skeleton.origin;
}
