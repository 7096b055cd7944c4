export { filter } from "./filter";
export { filterPair, smoothPair } from "./pair";
export * from "./room";
export { filterScalar, smoothScalar } from "./scalar";
export { smooth } from "./smoother";
