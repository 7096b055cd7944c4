import { assignmentsOf, type Evidence, type EvidenceMap, isTable, partsOf, type SourcedMap } from "@liftpgm/core";
import type { Shape } from "../model/shape";
import { stepOf } from "../time/clock";
import { indexAfter } from "./order";
import { refusePooling } from "./pooling";
import { SeriesNames } from "./series-names";
import { type Entry, readEntries, type Sheet, type Stretch, stretchSheet, TAKEN_BACK, tableSheet } from "./sheet";
import { Timeline } from "./timeline";

const starsIn = ({ key, stamps }: Entry): number => key.filter((part) => part === null).length + (stamps ? 0 : 1);

/** The terms of an entry with a `*` that nothing else sets, or all of them if it takes values back. */
function expand(timeline: Timeline, entry: Entry): Stretch[] {
  const { shape, names, times, events } = timeline;
  const input = events.inputs[entry.field - shape.variables.length];
  return names.matching(entry.key).map((series) => {
    const [from, to] = [times.bounds[series], times.bounds[series + 1]];
    const isOpen = (stamp: number): boolean => {
      const step = stepOf(shape.clock, stamp);
      const time = indexAfter(times.steps, from, to, step) - 1;
      if (entry.value === TAKEN_BACK || time < from || times.steps[time] !== step) return true;
      const last = times.events[time];
      return Number.isNaN(input ? input[last] : timeline.valueAt(entry.field, last, events.bounds[series]));
    };
    return { entry, series, stamps: (entry.stamps ?? times.stamps.subarray(from, to)).filter(isOpen) };
  });
}

/** Collects sheets. Entries with a `*` wait until all else is known. */
class Reader {
  private readonly starred: Entry[] = [];

  constructor(
    private readonly shape: Shape,
    readonly names: SeriesNames,
    readonly sheets: Sheet[],
  ) {}

  addMap(map: EvidenceMap | SourcedMap | undefined, overrides: boolean): void {
    const stretches: Stretch[] = [];
    for (const entry of readEntries(this.shape, assignmentsOf(map), overrides)) {
      const series = entry.key.includes(null) ? undefined : this.names.add(entry.key as string[]);
      if (series !== undefined && entry.stamps) stretches.push({ entry, series, stamps: entry.stamps });
      else this.starred.push(entry);
    }
    if (stretches.length > 0) this.sheets.push(stretchSheet(this.shape, stretches, overrides));
  }

  finish(): Timeline {
    const { shape, names } = this;
    let timeline = new Timeline(shape, names, this.sheets);
    // Of two entries with equally many stars the later one wins, so it goes first.
    for (const entry of this.starred.toReversed().sort((a, b) => starsIn(a) - starsIn(b))) {
      timeline = new Timeline(shape, names, [...timeline.sheets, stretchSheet(shape, expand(timeline, entry), true)]);
    }
    return timeline;
  }
}

export function readEvidence(shape: Shape, evidence: Evidence | undefined, set?: EvidenceMap | SourcedMap): Timeline {
  const reader = new Reader(shape, SeriesNames.for(shape.by), []);
  for (const part of partsOf(evidence)) {
    if (isTable(part)) {
      const sheet = tableSheet(shape, reader.names, part);
      refusePooling(shape, sheet);
      reader.sheets.push(sheet);
    } else reader.addMap(part, false);
  }
  reader.addMap(set, true);
  return reader.finish();
}

/** The timeline with these values set, or taken back by null. Its tables aren't read again. */
export function withChanges({ shape, names, sheets }: Timeline, changes: EvidenceMap): Timeline {
  const reader = new Reader(shape, names.copy(), [...sheets]);
  reader.addMap(changes, true);
  return reader.finish();
}
