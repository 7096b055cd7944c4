import { formatCount, type Place } from "@liftpgm/core";
import type { Reply } from "../protocol";
import { byId, element, fields } from "./dom";

/** Selects the model's text from a place to the end of its line. */
function goTo({ line = 1, column = 1 }: Place): void {
  const { model } = fields;
  const lines = model.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((offset, { length }) => offset + length + 1, 0);
  model.focus();
  model.setSelectionRange(start + column - 1, start + (lines[line - 1]?.length ?? 0));
  model.scrollTop = ((line - 0.5) / lines.length) * model.scrollHeight - model.clientHeight / 2;
}

function showError(error: Reply["error"], modelName: string): void {
  const inModel = error?.place.source === modelName && error.place.line !== undefined;
  const link = inModel && element("button", { onclick: () => goTo(error.place) }, `Go to line ${error.place.line}`);
  byId("error").replaceChildren(...(error ? [element("p", {}, error.message)] : []), ...(link ? [link] : []));
  fields.model.ariaInvalid = String(inModel);
}

function showPlot(svg: string | undefined): void {
  const download = byId<"a">("download");
  URL.revokeObjectURL(download.href);
  if (svg !== undefined) {
    download.href = byId<"img">("plot").src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  }
}

export function showStatus(text: string, busy: boolean): void {
  byId("status").textContent = text;
  byId("stop").hidden = !busy;
  byId("results").ariaBusy = String(busy);
}

/** Replaces all results, so that none from an earlier job stays beside an error. */
export function showReply(reply: Reply, modelName: string): void {
  const { error, notes, answers, svg, plan, fitted, milliseconds = 0 } = reply;
  showStatus(error ? "No answer" : `Answered in ${formatCount(Math.ceil(milliseconds))} ms`, false);
  showError(error, modelName);
  showPlot(svg);
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  byId("plot-section").hidden = !svg;
  for (const [id, text] of Object.entries({ answers, plan, fitted })) {
    byId(id).textContent = text ?? "";
    byId(`${id}-section`).hidden = !text;
  }
}
