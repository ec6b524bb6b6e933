import protobuf from "protobufjs";

/** The fields of onnx.proto that a graph needs. */
const SCHEMA = `
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated OperatorSet opsetImport = 8; }
  message OperatorSet { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
    repeated ValueInfo input = 11; repeated ValueInfo output = 12;
  }
  message Node {
    repeated string input = 1; repeated string output = 2; optional string opType = 4;
    repeated Attribute attribute = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float f = 2; optional int64 i = 3; repeated int64 ints = 8; optional int32 type = 20;
  }
  message Tensor {
    repeated int64 dims = 1; optional int32 dataType = 2; optional string name = 8; optional bytes rawData = 9;
    repeated Entry externalData = 13; optional int32 dataLocation = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message ValueInfo { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensorType = 1; }
  message TensorType { optional int32 elemType = 1; }`;
const MODEL = protobuf.parse(SCHEMA).root.lookupType("Model");

type Values = Float32Array | Uint8Array | Int8Array | BigInt64Array;

const ELEMENT_TYPES = { Float32Array: 1, Uint8Array: 2, Int8Array: 3, BigInt64Array: 7 } as const;
export type ElementType = keyof typeof ELEMENT_TYPES;
export const FLOAT = ELEMENT_TYPES.Float32Array;
export const INT32 = 6;

const IR_VERSION = 8;
const RUNTIME_DOMAIN = "com.microsoft";
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 };
const EXTERNAL_LOCATION = 1;

/** A protobuf message cannot pass 2 GB, so tensors of this many bytes lie in a file beside it, aligned to be mapped. */
const BLOCK = 2 ** 16;
export const TENSORS_FILE = "tensors.bin";

export interface GraphFiles {
  model: Uint8Array;
  /** The contents of `TENSORS_FILE`, in parts. */
  tensors: Uint8Array[];
}

function attributeOf([name, value]: [string, number | number[]]): object {
  if (Array.isArray(value)) return { name, ints: value, type: ATTRIBUTE_TYPES.ints };
  return Number.isInteger(value)
    ? { name, i: value, type: ATTRIBUTE_TYPES.int }
    : { name, f: value, type: ATTRIBUTE_TYPES.float };
}

function valueInfo(name: string, type: ElementType): object {
  return { name, type: { tensorType: { elemType: ELEMENT_TYPES[type] } } };
}

/** Builds a graph step by step. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  private readonly inputs: object[] = [];
  private readonly constants: object[] = [];
  private readonly nodes: object[] = [];
  private readonly tensors: Uint8Array[] = [];

  input(name: string, type: ElementType): string {
    this.inputs.push(valueInfo(name, type));
    return name;
  }

  constant(values: Values, dims = [values.length]): string {
    const name = `c${this.constants.length}`;
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const data = rawData.length < BLOCK ? { rawData } : this.setAside(rawData);
    this.constants.push({ name, dims, dataType: ELEMENT_TYPES[values[Symbol.toStringTag]], ...data });
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** An `operator` that starts with `ms.` is one of ONNX Runtime's own. */
  apply(operator: string, input: string[], attributes: Record<string, number | number[]> = {}): string {
    const name = `v${this.nodes.length}`;
    const [opType, domain] = operator.startsWith("ms.") ? [operator.slice(3), RUNTIME_DOMAIN] : [operator, ""];
    this.nodes.push({ opType, domain, input, output: [name], attribute: Object.entries(attributes).map(attributeOf) });
    return name;
  }

  /** A model whose one output, `name`, is `value`. */
  finish(value: string, name: string): GraphFiles {
    const graph = {
      name,
      node: [...this.nodes, { opType: "Identity", input: [value], output: [name] }],
      initializer: this.constants,
      input: this.inputs,
      output: [valueInfo(name, "Float32Array")],
    };
    const opsetImport = [{ version: 17 }, { domain: RUNTIME_DOMAIN, version: 1 }];
    return { model: MODEL.encode({ irVersion: IR_VERSION, graph, opsetImport }).finish(), tensors: this.tensors };
  }

  private setAside(bytes: Uint8Array): object {
    const offset = this.tensors.reduce((total, { length }) => total + length, 0);
    this.tensors.push(bytes, new Uint8Array(-bytes.length & (BLOCK - 1)));
    const place = Object.entries({ location: TENSORS_FILE, offset, length: bytes.length });
    return { dataLocation: EXTERNAL_LOCATION, externalData: place.map(([key, value]) => ({ key, value: `${value}` })) };
  }
}
