#pragma once
// Centres and radii are whole pixels, so that coverage is exact on any machine.
struct Circle {
  int x, y, radius;
  float r, g, b;
};
