import { freeParameters, LiftpgmError } from "@liftpgm/core";
import {
  answerQuery,
  decodeFile,
  explainQuery,
  fitModel,
  fitText,
  type Job,
  type JobInput,
  modelText,
  openJob,
  planText,
  readTerms,
  resultText,
} from "@liftpgm/io";
import { plotSvg } from "@liftpgm/plot";
import type { Reply, Request } from "../protocol";
import { knobsOf } from "./knobs";

const MAX_CHARACTERS = 20_000;

const linesOf = (text: string): string[] => readTerms({ name: "", text });

/** Output that is made as it is read, cut off at a line's end if it is long. */
function beginningOf(pieces: Iterable<string>): string {
  let text = "";
  for (const piece of pieces) {
    if (text.length > MAX_CHARACTERS) return `${text.slice(0, text.lastIndexOf("\n", MAX_CHARACTERS))}\n… and more`;
    text += piece;
  }
  return text;
}

/** The job with its `{ fit }` numbers estimated. Values set by hand are questions to that model, not its data. */
async function fitted(job: Job, input: JobInput, reply: Reply): Promise<Job> {
  if (freeParameters(job.compiled.model).length === 0) return job;
  const fit = await fitModel({ ...job, options: {} });
  const text = modelText(fit.model);
  reply.fitted = `${beginningOf(fitText(fit))}\n${text}`;
  reply.notes.push(...fit.warnings);
  return openJob({ ...input, model: { name: "fitted.yaml", text } });
}

async function fillReply(request: Request, reply: Reply): Promise<void> {
  const reading = request.data.map(async (file) => decodeFile(file.name, new Uint8Array(await file.arrayBuffer())));
  const evidence = await Promise.all(reading);
  const input = { model: request.model, evidence, set: linesOf(request.set), do: linesOf(request.do) };
  const opened = await openJob(input);
  reply.knobs = knobsOf(opened.compiled.model);
  reply.notes.push(...opened.notes);
  const job = await fitted(opened, input, reply);

  const terms = linesOf(request.query);
  reply.plan = beginningOf(planText(explainQuery(job, terms)));
  const result = answerQuery(job, { terms });
  reply.answers = beginningOf(resultText(result));
  if (terms.length === 0 || result.type === "explanation") return;
  reply.svg = plotSvg(result, { columns: job.compiled.columns, evidence: job.evidence, width: request.plotWidth });
}

export async function solve(request: Request): Promise<Reply> {
  const start = performance.now();
  const reply: Reply = { notes: [] };
  try {
    await fillReply(request, reply);
  } catch (error) {
    reply.error =
      error instanceof LiftpgmError
        ? { message: error.message, place: error.place }
        : { message: String(error), place: {} };
  }
  return { ...reply, milliseconds: performance.now() - start };
}
