import { findValue, formatCount } from "@liftpgm/core";
import type { Knobs } from "../protocol";
import { byId, element, fields } from "./dom";
import { countIn, valueIn, withCount, withValue } from "./edits";

/** A control, and how it catches up with text that the user typed. */
interface Knob {
  readonly row: HTMLElement;
  refresh(): void;
}

function slider(name: string, onChange: () => void): Knob {
  const input = element("input", { type: "range", min: "1", max: "9", step: "1", ariaLabel: `Members of ${name}` });
  const size = element("span", { className: "size" });
  const refresh = (): void => {
    const count = countIn(fields.model.value, name) ?? 0;
    input.valueAsNumber = Math.round(Math.log10(Math.max(1, count)));
    input.ariaValueText = size.textContent = formatCount(count);
  };
  input.oninput = () => {
    fields.model.value = withCount(fields.model.value, name, 10 ** input.valueAsNumber);
    refresh();
    onChange();
  };
  return { row: element("label", { className: "knob" }, element("span", {}, name), input, size), refresh };
}

function selector(term: string, values: readonly string[], onChange: () => void): Knob {
  const options = values.map((value) => new Option(value, value));
  const select = element("select", { ariaLabel: term }, new Option("not set", ""), ...options);
  select.onchange = () => {
    fields.set.value = withValue(fields.set.value, term, select.value);
    onChange();
  };
  const refresh = (): void => {
    select.selectedIndex = 1 + findValue(values, valueIn(fields.set.value, term));
  };
  return { row: element("label", { className: "knob" }, element("span", {}, term), select), refresh };
}

/** The sliders and selectors of the current model. */
export class KnobPanel {
  private shown = "";
  private knobs: Knob[] = [];

  constructor(private readonly onChange: () => void) {}

  show({ selectors, counts }: Knobs): void {
    const editable = counts.filter((name) => countIn(fields.model.value, name) !== undefined);
    const wanted = JSON.stringify([selectors, editable]);
    // Rebuilding the same controls would take the focus from the one in use.
    if (wanted !== this.shown) {
      this.shown = wanted;
      this.knobs = [
        ...editable.map((name) => slider(name, this.onChange)),
        ...selectors.map(({ term, values }) => selector(term, values, this.onChange)),
      ];
      byId("knobs").replaceChildren(...this.knobs.map(({ row }) => row));
    }
    for (const knob of this.knobs) knob.refresh();
  }
}
