export * from "./rows";
export * from "./symmetric";
export * from "./tile";
