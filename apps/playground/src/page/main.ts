import { LiftpgmError } from "@liftpgm/core";
import { decodeFile, extensionOf, type TextFile } from "@liftpgm/io";
import type { Example, Reply } from "../protocol";
import { byId, fields } from "./dom";
import { acceptFiles, listFiles } from "./files";
import { KnobPanel } from "./knobs";
import { showReply, showStatus } from "./results";
import { Runner } from "./runner";

// The build fills these in. A page opened from a file may neither fetch nor load a worker by its address.
declare const EXAMPLES: readonly Example[];
declare const WORKER_SOURCE: string;

const TYPING_PAUSE_MILLISECONDS = 300;

const exampleMenu = byId<"select">("example");
const formatMenu = byId<"select">("format");
const runner = new Runner(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })), receive);
const knobs = new KnobPanel(run);
let modelName = "model.yaml";
let data: readonly File[] = [];
let exampleData: readonly File[] = [];
let typing: ReturnType<typeof setTimeout> | undefined;

function run(): void {
  clearTimeout(typing);
  typing = undefined;
  showStatus("Computing…", true);
  const [text, query, set, interventions] = [fields.model, fields.query, fields.set, fields.do].map(
    ({ value }) => value,
  );
  const plotWidth = Math.max(280, Math.min(900, byId("results").clientWidth));
  runner.run({ model: { name: modelName, text }, data, query, set, do: interventions, plotWidth });
}

function runAfterTyping(): void {
  clearTimeout(typing);
  typing = setTimeout(run, TYPING_PAUSE_MILLISECONDS);
  showStatus("Computing…", true);
}

function receive(reply: Reply): void {
  if (typing !== undefined) return; // The text has changed since.
  if (reply.knobs) knobs.show(reply.knobs);
  showReply(reply, modelName);
}

function stop(error?: Reply["error"]): void {
  clearTimeout(typing);
  runner.stop();
  showReply({ notes: [], error }, "");
  if (!error) showStatus("Stopped", false);
}

function setModel({ name, text }: TextFile): void {
  modelName = name;
  fields.model.value = text;
  formatMenu.value = extensionOf(name);
  formatMenu.selectedIndex = Math.max(0, formatMenu.selectedIndex);
  knobs.show({ selectors: [], counts: [] });
}

function setData(files: readonly File[]): void {
  data = files;
  listFiles(files, (removed) => {
    setData(data.filter((file) => file !== removed));
    byId("open-data").focus();
  });
  run();
}

function openExample({ model, data, query, set = [] }: Example): void {
  setModel(model);
  [fields.query.value, fields.set.value, fields.do.value] = [query.join("\n"), set.join("\n"), ""];
  exampleData = data.map(({ name, text }) => new File([text], name));
  setData(exampleData);
}

async function openModel(file: File): Promise<void> {
  try {
    setModel(decodeFile(file.name, new Uint8Array(await file.arrayBuffer())));
  } catch (error) {
    if (!(error instanceof LiftpgmError)) throw error;
    return stop(error);
  }
  // An example's questions and data would only be errors in the user's own model.
  if (exampleMenu.selectedIndex >= 0) {
    exampleMenu.selectedIndex = -1;
    fields.query.value = fields.set.value = fields.do.value = "";
    data = data.filter((part) => !exampleData.includes(part));
  }
  setData(data);
}

exampleMenu.append(...EXAMPLES.map(({ title }) => new Option(title)));
exampleMenu.onchange = () => openExample(EXAMPLES[exampleMenu.selectedIndex]);
formatMenu.onchange = () => {
  modelName = `model.${formatMenu.value}`;
  run();
};
for (const field of Object.values(fields)) field.oninput = runAfterTyping;
byId("stop").onclick = () => stop();
acceptFiles({ onModel: openModel, onData: setData });
openExample(EXAMPLES[0]);
