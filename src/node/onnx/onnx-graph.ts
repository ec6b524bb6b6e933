// Writes the few ONNX messages that a graph needs. The numbers are the field numbers of onnx.proto.

type Field = [number: number, value: number | string | Uint8Array];
type Values = Float32Array | Int8Array | BigInt64Array;

const ELEMENT_TYPES = { Float32Array: 1, Int8Array: 3, BigInt64Array: 7 } as const;
export type ElementType = keyof typeof ELEMENT_TYPES;
export const FLOAT = ELEMENT_TYPES.Float32Array;

const IR_VERSION = 8;
const RUNTIME_DOMAIN = "com.microsoft";
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 };

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.of(...bytes, Number(rest));
}

const bytesOf = (values: Values): Uint8Array => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

/** Whole numbers are written as varints, and fractions as 32-bit floats. */
function message(...fields: Field[]): Uint8Array {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value !== "number") {
        const bytes = typeof value === "string" ? Buffer.from(value) : value;
        return [varint(number * 8 + 2), varint(bytes.length), bytes];
      }
      return Number.isInteger(value)
        ? [varint(number * 8), varint(value)]
        : [varint(number * 8 + 5), bytesOf(Float32Array.of(value))];
    }),
  );
}

const repeated = (number: number, values: readonly Field[1][]): Field[] => values.map((value) => [number, value]);

function attribute([name, value]: [string, number | number[]]): Uint8Array {
  if (Array.isArray(value)) return message([1, name], ...repeated(8, value), [20, ATTRIBUTE_TYPES.ints]);
  return Number.isInteger(value)
    ? message([1, name], [3, value], [20, ATTRIBUTE_TYPES.int])
    : message([1, name], [2, value], [20, ATTRIBUTE_TYPES.float]);
}

function valueInfo(name: string, type: ElementType, axes: string[]): Uint8Array {
  const shape = message(...axes.map((axis): Field => [1, message([2, axis])]));
  return message([1, name], [2, message([1, message([1, ELEMENT_TYPES[type]], [2, shape])])]);
}

/** Builds a graph step by step. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  private readonly fields: Field[] = [];

  input(name: string, type: ElementType, axes: string[]): string {
    this.fields.push([11, valueInfo(name, type, axes)]);
    return name;
  }

  constant(values: Values, shape = [values.length]): string {
    const name = `v${this.fields.length}`;
    const type = ELEMENT_TYPES[values[Symbol.toStringTag]];
    this.fields.push([5, message(...repeated(1, shape), [2, type], [8, name], [9, bytesOf(values)])]);
    return name;
  }

  /** An `operator` that starts with `ms.` is one of ONNX Runtime's own. */
  apply(operator: string, inputs: string[], attributes: Record<string, number | number[]> = {}): string {
    const name = `v${this.fields.length}`;
    const [type, domain] = operator.startsWith("ms.") ? [operator.slice(3), RUNTIME_DOMAIN] : [operator, ""];
    const settings = repeated(5, Object.entries(attributes).map(attribute));
    this.fields.push([1, message(...repeated(1, inputs), [2, name], [4, type], ...settings, [7, domain])]);
    return name;
  }

  /** The bytes of a model whose one output, `name`, is `value`. */
  finish(value: string, name: string, axes: string[]): Uint8Array {
    const rename = message([1, value], [2, name], [4, "Identity"]);
    const graph = message(...this.fields, [1, rename], [2, "encoder"], [12, valueInfo(name, "Float32Array", axes)]);
    return message([1, IR_VERSION], [7, graph], [8, message([2, 17])], [8, message([1, RUNTIME_DOMAIN], [2, 1])]);
  }
}
