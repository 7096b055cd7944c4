import { plot } from "@observablehq/plot";
import { DOMParser } from "linkedom";
import { CHARACTER_WIDTH, COLOURS, type Figure, FONT_SIZE, TICK_SPACING } from "./figure";

const SVG = "http://www.w3.org/2000/svg";
const PADDING = 12;
/** What XML can't hold, even escaped. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

// The same small DOM serves everywhere, so that Node, a page and a worker give the same text.
const parseXml = (markup: string): Document =>
  new DOMParser().parseFromString(markup, "image/svg+xml") as unknown as Document;

/** Breaks text at spaces into lines of about `length` characters. */
function wrap(text: string, length: number): string[] {
  return text.match(new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S{1,${length}}`, "gu")) ?? [];
}

/** An image that is filled from the top down. */
class Sheet {
  private readonly document = parseXml(`<svg xmlns="${SVG}"/>`);
  private readonly root = this.document.documentElement;
  private y = PADDING;

  constructor(
    private readonly width: number,
    name: string,
  ) {
    this.add("title", {}, name);
    this.add("rect", { width: "100%", height: "100%", fill: "white" });
  }

  addText(text: string, size: number, attributes: Readonly<Record<string, string>>): void {
    const length = Math.floor((this.width - 2 * PADDING) / ((CHARACTER_WIDTH * size) / FONT_SIZE));
    for (const line of wrap(text, length)) {
      this.add("text", { x: PADDING, y: this.y + size, "font-size": size, ...attributes }, line);
      this.y += Math.round(1.4 * size);
    }
  }

  addFigure({ title, caption, legend, plot: options }: Figure): void {
    this.addText(title, 14, { "font-weight": "600" });
    this.addText(caption, FONT_SIZE, { fill: COLOURS.faint });
    if (legend) this.addLegend(legend);
    if (options) {
      const drawing = plot({
        marginRight: 32,
        marginBottom: 30,
        ...options,
        x: { label: null, tickSpacing: TICK_SPACING, ...options.x },
        width: this.width,
        document: this.document,
      });
      drawing.setAttribute("y", String(this.y));
      drawing.setAttribute("font-size", String(FONT_SIZE));
      this.root.append(drawing);
      this.y += options.height;
    }
    this.y += PADDING;
  }

  toString(): string {
    const { width, y: height } = this;
    const font = { "font-family": "system-ui, sans-serif", color: COLOURS.text, fill: "currentColor" };
    setAttributes(this.root, { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", ...font });
    return `${this.root.outerHTML.replace(NOT_XML, "\ufffd")}\n`;
  }

  private addLegend(legend: NonNullable<Figure["legend"]>): void {
    let x = PADDING;
    for (const { label, colour } of legend) {
      const length = 30 + CHARACTER_WIDTH * label.length;
      if (x > PADDING && x + length > this.width) [x, this.y] = [PADDING, this.y + 18];
      this.add("rect", { x, y: this.y + 4, width: 11, height: 11, fill: colour });
      this.add("text", { x: x + 16, y: this.y + 14, "font-size": FONT_SIZE }, label);
      x += length;
    }
    this.y += 18;
  }

  private add(tag: string, attributes: Readonly<Record<string, string | number>>, text = ""): void {
    const element = this.document.createElementNS(SVG, tag);
    setAttributes(element, attributes);
    element.textContent = text;
    this.root.append(element);
  }
}

function setAttributes(element: Element, attributes: Readonly<Record<string, string | number>>): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/** The figures one below the other, as an SVG file. */
export function renderSheet(figures: readonly Figure[], width: number, title?: string): string {
  const sheet = new Sheet(width, title ?? figures.map((figure) => figure.title).join(", "));
  if (title) sheet.addText(title, 17, { "font-weight": "700" });
  for (const figure of figures) sheet.addFigure(figure);
  return sheet.toString();
}

export function renderPage(svg: string, title: string): string {
  const { documentElement: titleElement } = parseXml("<title></title>");
  titleElement.textContent = title;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${titleElement.outerHTML}
<style>body > svg { display: block; margin: auto; max-width: 100%; height: auto; }</style>
<body>
${svg}</body>
</html>
`;
}
