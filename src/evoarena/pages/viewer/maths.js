// Vectors are arrays of three numbers, with z up. Matrices go column by column, as WebGL takes them.

export const UP = [0, 0, 1];

export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a, by) => [a[0] * by, a[1] * by, a[2] * by];
export const along = (a, direction, by) => add(a, scale(direction, by));
export const raised = (a, by) => [a[0], a[1], a[2] + by];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const distance = (a, b) => Math.hypot(...subtract(a, b));
export const unit = (a) => scale(a, 1 / (Math.hypot(...a) || 1));
export const between = (a, b, share) => along(a, subtract(b, a), share);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const level = (angle) => [Math.cos(angle), Math.sin(angle), 0];

// From the world to the screen. `spread` is half the height in view: at a distance of 1, or at any if `flat`.
export function projection({ eye, forward, right, up, spread, flat, near, far }, aspect) {
  const row = (axis, by, plus = 0) => [...scale(axis, by), plus - by * dot(axis, eye)];
  const rows = [
    row(right, 1 / (spread * aspect)),
    row(up, 1 / spread),
    flat
      ? row(forward, 2 / far, -1)
      : row(forward, (far + near) / (far - near), (-2 * far * near) / (far - near)),
    flat ? [0, 0, 0, 1] : row(forward, 1),
  ];
  return [0, 1, 2, 3].flatMap((column) => rows.map((one) => one[column]));
}

// From -1 to 1 across and upward, or null behind the eye.
export function onScreen(matrix, point) {
  const [x, y, w] = [0, 1, 3].map(
    (row) => dot([matrix[row], matrix[4 + row], matrix[8 + row]], point) + matrix[12 + row],
  );
  return w > 0 ? [x / w, y / w] : null;
}
