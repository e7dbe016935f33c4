// The two WebGL programs, and their buffers.

// A shape is cut by pressing down all that lies above its cut, so its top closes the section.
export const SCENERY = {
  attributes: { position: 3, normal: 3, bottomAndCut: 2, colour: 4 },
  vertex: `
    uniform mat4 matrix;
    uniform float ceiling, opened;
    uniform vec3 shift;
    out vec3 place, facing;
    out vec4 paint;
    out float excess;
    void main() {
      float cut = min(ceiling, opened > 0.5 ? bottomAndCut.y + shift.z : 1e7);
      place = vec3(position.xy + shift.xy, min(position.z + shift.z, cut));
      excess = position.z + shift.z - cut;
      facing = normal;
      paint = colour;
      gl_Position = bottomAndCut.x + shift.z >= cut ? vec4(2, 2, 2, 1) : matrix * vec4(place, 1);
    }`,
  fragment: `
    uniform vec2 heights;
    in vec3 place, facing;
    in vec4 paint;
    in float excess;
    void main() {
      float height = clamp((place.z - heights.x) / (heights.y - heights.x), -0.4, 1.1);
      float light = 0.56 + facing.z * (facing.z > 0.0 ? 0.3 : 0.1) + 0.14 * dot(facing.xy, vec2(0.87, 0.5));
      vec3 toLine = abs(fract(place / 64.0 + 0.5) - 0.5) * 64.0 / max(fwidth(place), 1e-4) + 9.0 * step(0.9, abs(facing));
      float line = 1.0 - min(min(min(toLine.x, toLine.y), toLine.z), 1.0);
      line *= clamp(1.5 - length(fwidth(place)) / 8.0, 0.0, 1.0);
      vec3 shade = paint.rgb * light * (0.62 + 0.6 * height) * (1.0 - 0.14 * line);
      bool isSection = excess > 0.0 && facing.z > 0.001;
      result = paint.a < 0.99 ? paint : vec4(isSection ? vec3(0.17, 0.2, 0.25) : shade, 1);
    }`,
};

export const FIGURES = {
  attributes: { position: 3, colour: 4 },
  vertex: `
    uniform mat4 matrix;
    out vec4 paint;
    void main() {
      paint = colour;
      gl_Position = matrix * vec4(position, 1);
    }`,
  fragment: `
    uniform float opacity;
    in vec4 paint;
    void main() {
      result = vec4(paint.rgb, paint.a * opacity);
    }`,
};

export class Program {
  constructor(gl, { attributes, vertex, fragment }) {
    const inputs = Object.entries(attributes).map(
      ([name, size], at) => `layout(location = ${at}) in vec${size} ${name};`,
    );
    this.gl = gl;
    this.sizes = Object.values(attributes);
    this.width = this.sizes.reduce((a, b) => a + b);
    this.program = gl.createProgram();
    this.compile(gl.VERTEX_SHADER, inputs.join("") + vertex);
    this.compile(gl.FRAGMENT_SHADER, `out vec4 result;${fragment}`);
    gl.linkProgram(this.program);
  }

  compile(kind, source) {
    const shader = this.gl.createShader(kind);
    this.gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
    this.gl.compileShader(shader);
    if (!this.gl.getShaderParameter(shader, this.gl.COMPILE_STATUS)) {
      throw new Error(this.gl.getShaderInfoLog(shader));
    }
    this.gl.attachShader(this.program, shader);
  }

  // Triangles, as the attributes of one corner after the other. `old` gives up its buffer.
  mesh(numbers, old) {
    const gl = this.gl;
    const { array, buffer } = old ?? { array: gl.createVertexArray(), buffer: gl.createBuffer() };
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), old ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
    let offset = 0;
    this.sizes.forEach((size, at) => {
      gl.enableVertexAttribArray(at);
      gl.vertexAttribPointer(at, size, gl.FLOAT, false, 4 * this.width, 4 * offset);
      offset += size;
    });
    return { array, buffer, count: numbers.length / this.width };
  }

  draw(mesh, uniforms) {
    const gl = this.gl;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(this.program, name);
      if (value.length === 16) gl.uniformMatrix4fv(place, false, value);
      else if (value.length === 3) gl.uniform3fv(place, value);
      else if (value.length === 2) gl.uniform2fv(place, value);
      else gl.uniform1f(place, value);
    }
    gl.bindVertexArray(mesh.array);
    if (mesh.count) gl.drawArrays(gl.TRIANGLES, 0, mesh.count);
  }
}
