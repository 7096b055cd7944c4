export { eliminationOrder } from "./ground/order";
export { type EliminationPlan, planElimination } from "./ground/plan";
export { type FactorDeclaration, type ParfactorModel, parfactorModelSchema } from "./model/schema";
