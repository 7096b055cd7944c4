import { byId, element } from "./dom";

const OTHER_TOOLS = /\.(bif|uai|mln|blog)$/i;

/** Whether a dropped file is a model. YAML and JSON can be evidence too, which has no `kind` key. */
async function isModel(file: File): Promise<boolean> {
  if (!/\.(ya?ml|json)$/i.test(file.name)) return OTHER_TOOLS.test(file.name);
  return /kind["']?\s*:\s*["']?\w+-\w+/.test(await file.slice(0, 1 << 20).text());
}

export interface FileHandlers {
  onModel(file: File): Promise<void>;
  onData(files: File[]): void;
}

/** Takes files from the two buttons, and from a drop anywhere on the page. */
export function acceptFiles({ onModel, onData }: FileHandlers): void {
  const choose = (id: string, take: (files: File[]) => unknown): void => {
    const input = byId<"input">(`${id}-input`);
    byId(id).onclick = () => input.click();
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      input.value = ""; // Or choosing the same file again would go unnoticed.
      if (files.length > 0) take(files);
    };
  };
  choose("open-model", ([file]) => onModel(file));
  choose("open-data", onData);

  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = async (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) event.preventDefault();
    const data: File[] = [];
    for (const file of files) {
      if (await isModel(file)) await onModel(file);
      else data.push(file);
    }
    if (data.length > 0) onData(data);
  };
}

export function listFiles(files: readonly File[], onRemove: (file: File) => void): void {
  const items = files.map((file) => {
    const remove = element("button", { ariaLabel: `Remove ${file.name}`, onclick: () => onRemove(file) }, "Remove");
    return element("li", {}, element("span", {}, file.name), remove);
  });
  byId("files").replaceChildren(...items);
}
