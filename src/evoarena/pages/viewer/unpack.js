// Reads the tables that packing.py wrote.

class Table {
  constructor(shape, values) {
    this.shape = shape;
    this.length = shape[0];
    this.width = shape.slice(1).reduce((a, b) => a * b, 1);
    this.values = values;
  }

  // Columns count through all further axes.
  at(row, column = 0) {
    return this.values[row * this.width + column];
  }

  vector(row, number = 0, offset = 0) {
    const start = row * this.width + 3 * number + offset;
    return [this.values[start], this.values[start + 1], this.values[start + 2]];
  }
}

async function inflated(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function unpack(data) {
  const bytes = await inflated(data.bytes);
  const tables = {};
  let start = 0;
  for (const { name, shape, steps } of data.tables) {
    const size = shape.reduce((a, b) => a * b, 1);
    const table = new Table(shape, new Float32Array(size));
    for (let column = 0, at = start; column < table.width; column++) {
      for (let row = 0, whole = 0; row < table.length; row++, at++) {
        const folded =
          bytes[at] | (bytes[at + size] << 8) | (bytes[at + 2 * size] << 16) | (bytes[at + 3 * size] << 24);
        whole = (whole + ((folded >>> 1) ^ -(folded & 1))) | 0;
        table.values[row * table.width + column] = whole / steps;
      }
    }
    tables[name] = table;
    start += 4 * size;
  }
  return tables;
}
