export * from "./rows";
export * from "./tile";
