import type { Request } from "../protocol";
import { solve } from "./solve";

self.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => self.postMessage(await solve(data));
