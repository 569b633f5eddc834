import type { FromPage, PageState, Query, Resolution, ToPage } from "../src/protocol";
import { element, muted, prose, Section } from "./dom";
import { promptSize, promptView } from "./prompt";
import { otherTargetsSummary, otherTargetsView, targetChoices, verdictView } from "./targets";
import { turnView } from "./turn";

const host = acquireVsCodeApi<PageState>();
let query: Query = host.getState()?.query ?? { uri: "" };
/** What the user tried on other skills, to offer again when they come back. */
const earlierQueries = new Map<string, Query>();
let rendered = "";

const name = element("h1");
const targets = element("div", { id: "agents", role: "radiogroup", ariaLabel: "Agent" });
const command = element("span", { id: "command" });
const input = element("input", {
  id: "arguments",
  ariaLabel: "Arguments",
  placeholder: "no arguments",
  autocomplete: "off",
  spellcheck: false,
});
const useSamples = element("button", { type: "button" }, ["Use samples"]);
const samplesHint = muted(["Samples: type your own"]);
const composer = element("label", { id: "composer" }, [command, input, samplesHint, useSamples]);
const verdict = element("div", { role: "status" });
const prompt = new Section("prompt", "Prompt");
const turn = new Section("turn", "Turn");
const catalog = new Section("catalog", "Catalog entry");
const others = new Section("others", "Other targets", { open: false });
const notice = element("p", { id: "notice", hidden: true });
const main = element("main", { hidden: true }, [
  name,
  targets,
  others.node,
  verdict,
  element("div", { id: "pinned" }, [composer]),
  ...[prompt, turn, catalog].map((section) => section.node),
]);

function send(message: FromPage): void {
  host.postMessage(message);
}

function ask(next: Query): void {
  query = next;
  earlierQueries.set(query.uri, query);
  host.setState({ query });
  send({ kind: "resolve", query });
}

function renderComposer({ message, arguments: typed }: Resolution): void {
  composer.hidden = message === null;
  // The message is the command and then the arguments, without their trailing spaces.
  command.textContent = message?.slice(0, message.length - typed.trimEnd().length).trim() ?? "";
  useSamples.hidden = query.arguments === undefined;
  samplesHint.hidden = !useSamples.hidden || typed === "";
  // Assigning the same text would still end an input method's composition.
  if (input.value !== typed) input.value = typed;
}

function render(resolution: Resolution): void {
  const focused = document.activeElement?.id;
  name.textContent = resolution.name;
  targets.replaceChildren(...targetChoices(resolution));
  renderComposer(resolution);
  verdict.replaceChildren(...verdictView(resolution));
  prompt.show(promptView(resolution.segments), promptSize(resolution.segments));
  turn.show(turnView(resolution));
  const line = resolution.catalogLine;
  catalog.show(line ? [element("pre", {}, [line])] : [], "What the model chooses by");
  others.show(otherTargetsView(resolution), otherTargetsSummary(resolution));
  if (focused && document.hasFocus()) {
    document.getElementById(focused)?.focus({ preventScroll: true });
  }
}

function receive(message: ToPage): void {
  if (message.kind === "refresh") {
    const { uri } = message;
    ask(uri === query.uri ? query : (earlierQueries.get(uri) ?? { uri }));
    return;
  }
  // An answer to an older query would undo typing, and redrawing the same one drops the selection.
  const answer = JSON.stringify(message);
  if (answer === rendered || (message.kind === "resolved" && !isCurrent(message.query))) return;
  rendered = answer;
  main.hidden = message.kind === "notice";
  notice.hidden = !main.hidden;
  if (message.kind === "resolved") {
    render(message.resolution);
    return;
  }
  notice.replaceChildren(...prose(message.text));
  // The notice hides the choice of agent, so a choice that failed could not be taken back.
  if (message.isRefusal) query = { ...query, target: undefined };
}

function isCurrent({ uri, target, arguments: typed }: Query): boolean {
  return uri === query.uri && target === query.target && typed === query.arguments;
}

input.addEventListener("input", () => ask({ ...query, arguments: input.value }));
useSamples.addEventListener("click", () => ask({ ...query, arguments: undefined }));
targets.addEventListener("change", (event) =>
  ask({ ...query, target: (event.target as HTMLInputElement).value }),
);
others.node.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  others.node.open = false;
  others.node.querySelector("summary")?.focus();
  ask({ ...query, target: target.value });
});
window.addEventListener("message", (event) => receive(event.data));
document.body.append(notice, main);
send({ kind: "ready" });
