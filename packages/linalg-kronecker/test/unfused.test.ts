import { expect, test, vi } from "vitest";
import { fromMatrix, product } from "../src";
import { expectClose, randomMatrix, uniforms } from "./support";

test("a runtime without relaxed SIMD gets the same products", () => {
  const validate = vi.spyOn(WebAssembly, "validate").mockReturnValue(false);
  const random = uniforms(1);
  const [a, b] = [randomMatrix(37, 50, random), randomMatrix(50, 23, random)];
  expectClose(product(fromMatrix(a), fromMatrix(b)), a.mmul(b));
  expect(validate).toHaveBeenCalledOnce();
});
