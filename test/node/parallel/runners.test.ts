import { describe } from "vitest";
import { testRunner } from "./runner-contract.ts";

describe("jobs on threads", () => testRunner(async () => ({ threads: 2 })));
