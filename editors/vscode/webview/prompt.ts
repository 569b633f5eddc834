import type { Segment } from "../src/protocol";
import { type Child, element } from "./dom";

const LABELS = {
  argument: "Argument",
  variable: "Variable",
  shell: "Inline shell, not run here",
  added: "Added by the agent",
};

export function promptView(segments: Segment[]): Child[] {
  if (segments.length === 0) return [];
  const legend = Object.entries(LABELS)
    .filter(([kind]) => segments.some((segment) => segment.kind === kind))
    .map(([kind, label]) => element("li", { className: kind }, [label]));
  return [
    element("pre", {}, segments.map(segmentView)),
    element("ul", { className: "legend" }, legend),
  ];
}

export function promptSize(segments: Segment[]): string {
  const characters = segments.reduce((sum, { text }) => sum + [...text].length, 0);
  return `${characters.toLocaleString("en")} characters`;
}

function segmentView({ text, kind, source }: Segment): Child {
  if (kind === "text") return text;
  const title = source ? `${LABELS[kind]}: ${source}` : LABELS[kind];
  const mark = element("mark", { className: kind, title }, text ? [text] : []);
  // The style sheet draws this where the text is empty, so a copy of the prompt stays exact.
  mark.dataset.source = source ?? "";
  return mark;
}
