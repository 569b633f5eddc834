import type { Resolution, TargetRow } from "../src/protocol";
import { type Child, code, element, muted, prose } from "./dom";

const OUTCOMES = {
  active: "Loads",
  shadowed: "Shadowed",
  rejected: "Not loaded",
  disabled: "Disabled",
};

/** One radio button for each target, marked with what becomes of the skill there. */
export function targetChoices({ targets, target: current }: Resolution): Child[] {
  return chosenFirst(targets).map(({ target, title, status, chosen }) =>
    element("label", { className: chosen ? "chosen" : "", title: OUTCOMES[status] }, [
      element("input", {
        type: "radio",
        name: "target",
        id: `target-${target}`,
        value: target,
        checked: target === current,
      }),
      element("span", { className: `status ${status}` }, [title]),
    ]),
  );
}

/** Says why the current target does not load the skill, or does not let the user call it. */
export function obstacleView({ targets, target, message }: Resolution): Child[] {
  const row = targets.find((candidate) => candidate.target === target);
  if (!row || (row.status === "active" && message !== null)) return [];
  const headline =
    row.status === "active"
      ? `${row.title} has no command for this skill. `
      : `${OUTCOMES[row.status]} in ${row.title}. `;
  const content = [element("strong", {}, [headline]), ...prose(row.reason ?? "")];
  return [element("p", { className: `obstacle ${row.status}` }, content)];
}

export function targetTable({ targets, target: current, name }: Resolution): Child[] {
  const headings = ["Target", "Outcome", "Command", "Details"].map((heading) =>
    element("th", { scope: "col" }, [heading]),
  );
  const rows = chosenFirst(targets).map((row) =>
    element("tr", { className: row.target === current ? "current" : "" }, [
      element("th", { scope: "row", className: row.chosen ? "chosen" : "", title: row.why ?? "" }, [
        row.title,
      ]),
      element("td", {}, [
        element("span", { className: `status ${row.status}` }, [OUTCOMES[row.status]]),
      ]),
      element("td", {}, [row.command ? code(row.command) : muted(["–"])]),
      element("td", { className: "details" }, details(row, name)),
    ]),
  );
  const head = element("thead", {}, [element("tr", {}, headings)]);
  return [element("table", {}, [head, element("tbody", {}, rows)])];
}

export function loadCount({ targets }: Resolution): string {
  const loading = targets.filter(({ status }) => status === "active");
  return `Loads in ${loading.length} of ${targets.length}`;
}

function details({ reason, name, ignored, status }: TargetRow, usualName: string): Child[] {
  const lines = [
    reason ? prose(reason) : [],
    name && name !== usualName ? ["Named ", code(name)] : [],
    ignored.length > 0 && status !== "rejected" ? [muted([`Ignores ${ignored.join(", ")}`])] : [],
  ];
  return lines.filter((line) => line.length > 0).map((line) => element("div", {}, line));
}

function chosenFirst(targets: TargetRow[]): TargetRow[] {
  return [...targets].sort((a, b) => Number(b.chosen) - Number(a.chosen));
}
