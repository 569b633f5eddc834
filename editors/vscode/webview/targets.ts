import type { Resolution, TargetRow } from "../src/protocol";
import { type Child, code, element, muted, prose } from "./dom";

/** The targets that check the file come first, and then those that also judge it. */
function leadingRows({ targets }: Resolution): TargetRow[] {
  return [...targets.filter((row) => row.chosen), ...targets.filter((row) => row.alsoJudges)];
}

function otherRows({ targets }: Resolution): TargetRow[] {
  return targets.filter((row) => !row.chosen && !row.alsoJudges);
}

/** A radio button for each leading target, and for the one in view. */
export function targetChoices(resolution: Resolution): Child[] {
  const visitor = otherRows(resolution).filter((row) => row.target === resolution.target);
  return [...leadingRows(resolution), ...visitor].map((row) =>
    element("label", { className: row.chosen ? "chosen" : "", title: row.label }, [
      element("input", {
        type: "radio",
        name: "target",
        id: `target-${row.target}`,
        value: row.target,
        checked: row.target === resolution.target,
      }),
      withSign(row, row.title),
    ]),
  );
}

/** The rest, in groups that share an outcome. Each target is a button that brings it into view. */
export function otherTargetsView(resolution: Resolution): Child[] {
  const groups = new Map<string, TargetRow[]>();
  for (const row of otherRows(resolution).sort((a, b) => rank(a) - rank(b))) {
    groups.set(row.label, [...(groups.get(row.label) ?? []), row]);
  }
  return [...groups].map(([label, rows]) =>
    element("section", {}, [
      element("h3", {}, rows[0] ? [withSign(rows[0], label)] : []),
      element("ul", {}, itemsOf(rows, resolution)),
    ]),
  );
}

/** Such as "4 load it here, 1 refuses it". Only what happens where the file is counts. */
export function otherTargetsSummary(resolution: Resolution): string {
  const rows = otherRows(resolution);
  const loading = rows.filter((row) => row.outcome === "loads").length;
  const refusing = rows.filter((row) => row.outcome === "refused" && !isElsewhere(row)).length;
  const parts = [
    loading > 0 ? `${loading} ${loading === 1 ? "loads" : "load"} it here` : "",
    refusing > 0 ? `${refusing} ${refusing === 1 ? "refuses" : "refuse"} it` : "",
  ];
  return parts.filter(Boolean).join(", ");
}

/** What becomes of the skill in the target that is in view, and why. */
export function verdictView(resolution: Resolution): Child[] {
  const row = resolution.targets.find(({ target }) => target === resolution.target);
  if (!row) return [];
  const lines = [
    row.reason ? [...prose(row.reason), "."] : [],
    row.installIn
      ? [`${row.title} does not read this folder. It reads `, code(row.installIn), "."]
      : [],
    callingNote(row, resolution),
    ignoredFields(row),
  ];
  return [
    element("div", { className: `verdict ${toneOf(row)}` }, [
      element("strong", {}, [withSign(row, row.headline)]),
      ...lines.filter((line) => line.length > 0).map((line) => element("p", {}, line)),
    ]),
  ];
}

function callingNote(row: TargetRow, { message, segments }: Resolution): Child[] {
  if (row.outcome === "unknown") return ["Whether it still loads is not known."];
  if (row.outcome === "shadowed" || row.outcome === "disabled") {
    return ["The model never gets this text."];
  }
  if (row.status !== "active" || message !== null) return [];
  if (row.outcome === "accepted") {
    return [
      muted([
        segments.length > 0
          ? "Pick an agent to try its command."
          : "It runs no skills, so it makes no prompt.",
      ]),
    ];
  }
  return [
    segments.length > 0
      ? "It has no command, so only the model can pick it."
      : "It has no command.",
  ];
}

function ignoredFields({ ignored, status }: TargetRow): Child[] {
  if (ignored.length === 0 || status !== "active") return [];
  return [muted(["Ignores ", ...ignored.flatMap((field) => [code(field), " "])])];
}

/** Targets with nothing of their own to say share a line. */
function itemsOf(rows: TargetRow[], { target: current }: Resolution): Child[] {
  const byDetail = new Map<string, TargetRow[]>();
  for (const row of rows) {
    const detail = row.reason ?? (row.installIn ? `in \`${row.installIn}\`` : "");
    byDetail.set(detail, [...(byDetail.get(detail) ?? []), row]);
  }
  return [...byDetail].map(([detail, same]) => {
    const buttons = same.map(({ target, title }) =>
      element(
        "button",
        {
          type: "button",
          id: `other-${target}`,
          value: target,
          ariaPressed: String(target === current),
        },
        [title],
      ),
    );
    const note = element(same[0]?.reason ? "div" : "span", { className: "muted" }, prose(detail));
    return element("li", {}, [...buttons, note]);
  });
}

const ORDER: TargetRow["outcome"][] = [
  "loads",
  "would-load",
  "accepted",
  "refused",
  "shadowed",
  "disabled",
  "unknown",
  "not-a-skill",
];

/** What happens where the file is comes before what would happen elsewhere. */
function rank(row: TargetRow): number {
  return ORDER.indexOf(row.outcome) + (isElsewhere(row) ? ORDER.length : 0);
}

/** The row tells what would happen if the skill were installed somewhere else. */
function isElsewhere({ installIn, outcome }: TargetRow): boolean {
  return installIn !== null || outcome === "not-a-skill";
}

/** A refusal by an agent that never sees the file is nothing to be alarmed by. */
function toneOf(row: TargetRow): string {
  return isElsewhere(row) && !row.chosen && !row.alsoJudges
    ? `${row.outcome} elsewhere`
    : row.outcome;
}

function withSign(row: TargetRow, text: string): HTMLElement {
  return element("span", { className: `status ${toneOf(row)}` }, [text]);
}
